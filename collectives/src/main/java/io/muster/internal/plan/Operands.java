package io.muster.internal.plan;

import io.muster.internal.os.IoVec;
import io.muster.spi.Collective;

/** Where a call's data lies: one piece per block, as {@link Collective} describes them, empty where unused. */
public final class Operands {
    private final IoVec input = new IoVec();
    private final IoVec output = new IoVec();
    private int unitBytes = 1;

    /** Unused by a bcast, whose data is its output. */
    public IoVec input() {
        return input;
    }

    public IoVec output() {
        return output;
    }

    /** What a writer sends: the input or, in a bcast, the output. */
    public IoVec source() {
        return input.count() == 0 ? output : input;
    }

    /** Lets go of the caller's arrays. */
    public void forget() {
        input.forget();
        output.forget();
    }

    /** The size of what must not be cut: a record of the op, or else an element. */
    public int unitBytes() {
        return unitBytes;
    }

    public void unitBytes(int bytes) {
        unitBytes = bytes;
    }
}
