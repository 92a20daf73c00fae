package io.muster.internal.plan;

import io.muster.internal.shm.Layout;
import io.muster.spi.SharedMemorySteps;

/**
 * A step that the communicator's ranks on one node take together, through their board. Members are those ranks,
 * numbered from 0 in rank order. Each block that it names must be contiguous.
 *
 * <p>A writer's source has one block for all readers or, if the step is personal, one per member. A reader's target
 * has one block per member if all members write and it copies; otherwise one. In a fold, the target may be the very
 * block that the reader wrote for itself, and a record has at most {@link #LARGEST_RECORD} bytes.
 */
public final class BoardStep implements Step {
    /** In place of a member: every one. */
    public static final int ALL = SharedMemorySteps.ALL;

    public static final int LARGEST_RECORD = Layout.LARGEST_RECORD;

    /** What a reader does with the blocks written for it, its own included. */
    public enum Reading {
        COPY,
        /** The left fold over all members. */
        FOLD,
        /** The left fold over the members up to the reader. */
        SCAN,
        /** The left fold over the members before the reader; member 0's target is untouched. */
        EXSCAN
    }

    /** The shape of a step. {@code writer} and {@code reader} are a member or {@link #ALL}; a fold has all write. */
    public record Pattern(int writer, int reader, boolean personal, Reading reading) {}

    private final Machine machine;
    private final Pattern pattern;
    private final Area source;
    private final Area target;
    private boolean started;

    BoardStep(Machine machine, Pattern pattern, Area source, Area target) {
        this.machine = machine;
        this.pattern = pattern;
        this.source = source;
        this.target = target;
    }

    public Pattern pattern() {
        return pattern;
    }

    /** Used by writers only. */
    public Area source() {
        return source;
    }

    /** Used by readers only. */
    public Area target() {
        return target;
    }

    @Override
    public boolean advance() {
        boolean ended = machine.advance(this, !started);
        started = !ended;
        return ended;
    }
}
