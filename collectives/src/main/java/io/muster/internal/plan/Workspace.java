package io.muster.internal.plan;

/** The part of a {@link Machine} that holds a call's data, which is all that an {@link Area} needs of it. */
public interface Workspace {
    /** The operands of the current call. */
    Operands operands();

    /** The address of working memory off the heap that lasts until the call ends. */
    long allocate(long bytes);

    /** Tells that a step reads or writes one of a plan's notes, which must not clash with a transfer. */
    void touch(long[] notes, int index, boolean writing);
}
