package io.muster.spi;

/** Numbers that a plan works out while it runs, such as lengths. They are sent and received like any slice. */
public interface Notes extends Slice {
    /** Reads a number. Call it only while the plan runs: in a compute action, or a scratch block's size function. */
    long get(int index);

    /** Writes a number. */
    void set(int index, long value);
}
