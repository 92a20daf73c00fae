package io.muster.internal.lab.model;

import java.util.Arrays;

/** A value and a number for every address, kept as sorted runs. Equal neighbours merge. */
public final class IntervalMap<T> {
    private long[] starts = new long[8];
    private long[] numbers = new long[8];
    private Object[] values = new Object[8];
    private int count;

    public IntervalMap(T everywhere) {
        fill(everywhere);
    }

    /** Gives every address this value and the number 0. */
    public void fill(T value) {
        starts[0] = Long.MIN_VALUE;
        numbers[0] = 0;
        values[0] = value;
        count = 1;
    }

    /** The run that holds an address. */
    public int find(long address) {
        int index = Arrays.binarySearch(starts, 0, count, address);
        return index >= 0 ? index : -index - 2;
    }

    public long end(int run) {
        return run + 1 < count ? starts[run + 1] : Long.MAX_VALUE;
    }

    @SuppressWarnings("unchecked") // Only values of T are stored.
    public T value(int run) {
        return (T) values[run];
    }

    public long number(int run) {
        return numbers[run];
    }

    /** Whether the whole range has this value. */
    public boolean isAll(long from, long to, T value) {
        long at = from;
        for (int run = find(from); at < to; at = end(run++)) {
            if (values[run] != value) {
                return false;
            }
        }
        return true;
    }

    public void put(long from, long to, T value, long number) {
        if (from >= to) {
            return;
        }
        int kept = find(from - 1) + 1;
        int last = to < end(kept - 1) ? kept - 1 : find(to);
        Object valueAfter = values[last];
        long numberAfter = numbers[last];
        boolean opens = values[kept - 1] != value || numbers[kept - 1] != number;
        boolean closes = valueAfter != value || numberAfter != number;
        moveTail(last + 1, kept + (opens ? 1 : 0) + (closes ? 1 : 0));
        if (opens) {
            set(kept++, from, value, number);
        }
        if (closes) {
            set(kept, to, valueAfter, numberAfter);
        }
    }

    private void moveTail(int from, int to) {
        if (from == to) {
            return;
        }
        int tail = count - from;
        count = to + tail;
        if (count > starts.length) {
            starts = Arrays.copyOf(starts, count * 3 / 2);
            numbers = Arrays.copyOf(numbers, starts.length);
            values = Arrays.copyOf(values, starts.length);
        }
        System.arraycopy(starts, from, starts, to, tail);
        System.arraycopy(numbers, from, numbers, to, tail);
        System.arraycopy(values, from, values, to, tail);
    }

    private void set(int run, long start, Object value, long number) {
        starts[run] = start;
        values[run] = value;
        numbers[run] = number;
    }
}
