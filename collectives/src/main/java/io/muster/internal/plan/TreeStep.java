package io.muster.internal.plan;

import io.muster.spi.SharedMemorySteps;
import java.util.Arrays;

/**
 * A member's part in one pass along a tree over the board's members: up in a gather, and down in a release. It reads
 * from its neighbours on one side, and then publishes for those on the other.
 */
public final class TreeStep implements Step {
    public enum Kind {
        GATHER_FLAGS,
        GATHER_FOLD,
        RELEASE
    }

    /** One member's neighbours. The children are in ascending order. */
    public record Links(int member, int parent, int[] children) {
        public boolean isRoot() {
            return parent == SharedMemorySteps.NO_PARENT;
        }

        /** The member and its children, in ascending order. */
        public int[] withChildren() {
            int[] members = Arrays.copyOf(children, children.length + 1);
            members[children.length] = member;
            Arrays.sort(members);
            return members;
        }
    }

    private final Machine machine;
    private final Kind kind;
    private final Links links;
    private final int[] writers;
    private final int[] readers;
    private final Area own;
    private final Area result;
    private boolean started;

    TreeStep(Machine machine, Kind kind, Links links, Area own, Area result) {
        this.machine = machine;
        this.kind = kind;
        this.links = links;
        int[] above = links.isRoot() ? new int[0] : new int[] {links.parent};
        int[] below = links.children.length == 0 ? links.children : links.withChildren();
        writers = kind == Kind.RELEASE ? above : below;
        readers = kind == Kind.RELEASE ? links.children : above;
        this.own = own;
        this.result = writers.length == 0 ? own : result;
    }

    public Kind kind() {
        return kind;
    }

    public Links links() {
        return links;
    }

    /** The members whose blocks this one takes. In a gather that is none, or its own among its children's. */
    public int[] writers() {
        return writers;
    }

    public int[] readers() {
        return readers;
    }

    /** This member's operand in a gather. */
    public Area own() {
        return own;
    }

    /** What this member reads into, and then publishes. */
    public Area result() {
        return result;
    }

    @Override
    public boolean advance() {
        boolean ended = machine.advance(this, !started);
        started = !ended;
        return ended;
    }
}
