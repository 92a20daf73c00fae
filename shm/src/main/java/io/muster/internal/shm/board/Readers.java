package io.muster.internal.shm.board;

import java.util.Arrays;

/**
 * The members that may still need something that one member has published. A writer reads the gather flags of these
 * alone, so in a tree it never looks beyond its parent and its children.
 */
final class Readers {
    /** In place of a call: the reader needs nothing any more. */
    static final long NONE = Long.MAX_VALUE;

    private final int member;
    private final int[] listed;
    private int count;

    /** By member: the call in which it was listed, or {@link #NONE}. */
    private final long[] firstCalls;

    /** By member: the last call that named it. Calls that all read are kept apart, so that they take one store. */
    private final long[] lastCalls;

    private long lastCallForAll;

    Readers(int members, int member) {
        this.member = member;
        listed = new int[members - 1];
        firstCalls = new long[members];
        lastCalls = new long[members];
        Arrays.fill(firstCalls, NONE);
    }

    void add(int reader, long call) {
        list(reader, call);
        lastCalls[reader] = call;
    }

    void addAll(long call) {
        if (count != listed.length) {
            listAll(call);
        }
        lastCallForAll = call;
    }

    int count() {
        return count;
    }

    int get(int index) {
        return listed[index];
    }

    /**
     * The oldest call whose cell or stream a listed reader may need, now that it has finished so many. If that is
     * {@link #NONE}, the last in the list takes its index.
     */
    long oldestNeeded(int index, long callsDone) {
        int reader = listed[index];
        if (callsDone <= Math.max(lastCalls[reader], lastCallForAll)) {
            return Math.max(callsDone, firstCalls[reader]);
        }
        firstCalls[reader] = NONE;
        listed[index] = listed[--count];
        return NONE;
    }

    private void listAll(long call) {
        for (int reader = 0; reader < firstCalls.length; reader++) {
            if (reader != member) {
                list(reader, call);
            }
        }
    }

    private void list(int reader, long call) {
        if (firstCalls[reader] == NONE) {
            firstCalls[reader] = call;
            listed[count++] = reader;
        }
    }
}
