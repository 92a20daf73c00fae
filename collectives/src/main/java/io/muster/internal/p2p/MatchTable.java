package io.muster.internal.p2p;

import java.util.Arrays;

/**
 * Entries by (context, source, tag), oldest first, found and removed in constant time. An entry is an index, under
 * which the owner keeps what belongs to it. The links are ints, since storing a reference can cost a fence.
 */
final class MatchTable {
    static final int NONE = -1;

    /** More than a peer can send of collective messages unasked. */
    private static final int FIRST_CAPACITY = 256;

    private long[] contexts = {};
    private long[] ages = {};
    private int[] sources = {};
    private int[] tags = {};

    /** Each bucket is a ring, named by its oldest entry. Free entries are chained through {@link #next}. */
    private int[] buckets = {};

    private int[] next = {};
    private int[] previous = {};
    private int free = NONE;

    /** All entries in the order of their coming. */
    private int[] newer = {};

    private int[] older = {};
    private int oldest = NONE;
    private int newest = NONE;
    private long added;

    /**
     * Entries mostly leave in order, unsought, so they are put into buckets only when one is. This is the first that is
     * not.
     */
    private int firstUnhashed = NONE;

    MatchTable() {
        grow(FIRST_CAPACITY);
    }

    /** All entries are below this. It grows in {@link #add}. */
    int capacity() {
        return buckets.length;
    }

    boolean isEmpty() {
        return oldest == NONE;
    }

    int add(long context, int source, int tag) {
        if (free == NONE) {
            grow(2 * capacity());
        }
        int entry = free;
        free = next[entry];
        contexts[entry] = context;
        sources[entry] = source;
        tags[entry] = tag;
        ages[entry] = added++;
        firstUnhashed = firstUnhashed == NONE ? entry : firstUnhashed;
        older[entry] = newest;
        newer[entry] = NONE;
        if (newest == NONE) {
            oldest = entry;
        } else {
            newer[newest] = entry;
        }
        newest = entry;
        return entry;
    }

    /** The oldest entry with exactly this key, or {@link #NONE}. */
    int find(long context, int source, int tag) {
        for (; firstUnhashed != NONE; firstUnhashed = newer[firstUnhashed]) {
            addToBucket(firstUnhashed);
        }
        int first = buckets[bucketOf(context, source, tag)];
        int entry = first;
        while (entry != NONE && (tags[entry] != tag || sources[entry] != source || contexts[entry] != context)) {
            entry = next[entry] == first ? NONE : next[entry];
        }
        return entry;
    }

    /** The oldest entry that a receive with wildcards matches, or {@link #NONE}. It takes linear time. */
    int scan(Message receive) {
        int entry = oldest;
        while (entry != NONE && !receive.matches(contexts[entry], sources[entry], tags[entry])) {
            entry = newer[entry];
        }
        return entry;
    }

    int oldest() {
        return oldest;
    }

    /** The entry that came after this one, or {@link #NONE}. */
    int newerThan(int entry) {
        return newer[entry];
    }

    /** Either may be {@link #NONE}. */
    int olderOf(int one, int other) {
        return one == NONE || (other != NONE && ages[other] < ages[one]) ? other : one;
    }

    int sourceOf(int entry) {
        return sources[entry];
    }

    void remove(int entry) {
        if (entry == firstUnhashed) {
            firstUnhashed = newer[entry];
        } else if (firstUnhashed == NONE || ages[entry] < ages[firstUnhashed]) {
            removeFromBucket(entry);
        }
        if (entry == oldest) {
            oldest = newer[entry];
        } else {
            newer[older[entry]] = newer[entry];
        }
        if (entry == newest) {
            newest = older[entry];
        } else {
            older[newer[entry]] = older[entry];
        }
        next[entry] = free;
        free = entry;
    }

    private void addToBucket(int entry) {
        int bucket = bucketOf(contexts[entry], sources[entry], tags[entry]);
        if (buckets[bucket] == NONE) {
            buckets[bucket] = entry;
            previous[entry] = entry;
        }
        int first = buckets[bucket];
        int last = previous[first];
        next[last] = entry;
        previous[entry] = last;
        next[entry] = first;
        previous[first] = entry;
    }

    private void removeFromBucket(int entry) {
        int bucket = bucketOf(contexts[entry], sources[entry], tags[entry]);
        if (buckets[bucket] == entry) {
            buckets[bucket] = next[entry] == entry ? NONE : next[entry];
        }
        next[previous[entry]] = next[entry];
        previous[next[entry]] = previous[entry];
    }

    int bucketOf(long context, int source, int tag) {
        long key = (context * 0xbf58476d1ce4e5b9L + ((long) source << Integer.SIZE) + tag) * 0x9e3779b97f4a7c15L;
        return (int) (key >>> Long.numberOfLeadingZeros(buckets.length - 1L));
    }

    private void grow(int capacity) {
        int used = capacity();
        contexts = Arrays.copyOf(contexts, capacity);
        ages = Arrays.copyOf(ages, capacity);
        sources = Arrays.copyOf(sources, capacity);
        tags = Arrays.copyOf(tags, capacity);
        newer = Arrays.copyOf(newer, capacity);
        older = Arrays.copyOf(older, capacity);
        next = new int[capacity];
        previous = new int[capacity];
        buckets = new int[capacity];
        Arrays.fill(buckets, NONE);
        firstUnhashed = oldest;
        for (int entry = capacity - 1; entry >= used; entry--) {
            next[entry] = free;
            free = entry;
        }
    }
}
