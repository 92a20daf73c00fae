package io.muster.spi;

/** Numbers that a plan works out while it runs, such as lengths. They are sent and received like any slice. */
public interface Notes extends Slice {
    /** Reads a number. Only a step may: an action, or the size of a scratch block. */
    long get(int index);

    /** Writes a number. */
    void set(int index, long value);
}
