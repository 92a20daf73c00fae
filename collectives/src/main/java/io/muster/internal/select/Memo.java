package io.muster.internal.select;

import io.muster.internal.plan.Facts;
import io.muster.internal.plan.Topology;
import org.jspecify.annotations.Nullable;

/** The last decision for one collective and magnitude of size, with the facts that it was made for. */
final class Memo {
    private @Nullable Decision decision;
    private @Nullable Topology topology;
    private String op = "";
    private long bytes;
    private long smallestBlock;
    private long largestBlock;
    private long call;
    private int unitBytes;
    private int flags;

    /** The decision if the facts are the same. Ops are compared by identity: a miss costs only time. */
    @Nullable
    Decision recall(Facts facts, long steadyCall) {
        boolean same = bytes == facts.bytes
                && topology == facts.topology
                && call == steadyCall
                && unitBytes == facts.unitBytes
                && op == facts.op
                && flags == flagsOf(facts)
                && smallestBlock == facts.smallestBlock
                && largestBlock == facts.largestBlock;
        return same ? decision : null;
    }

    void remember(Facts facts, long steadyCall, Decision made) {
        decision = made;
        topology = facts.topology;
        op = facts.op;
        bytes = facts.bytes;
        smallestBlock = facts.smallestBlock;
        largestBlock = facts.largestBlock;
        call = steadyCall;
        unitBytes = facts.unitBytes;
        flags = flagsOf(facts);
    }

    private static int flagsOf(Facts facts) {
        return (facts.inPlace ? 1 : 0)
                | (facts.commutative ? 2 : 0)
                | (facts.builtInOp ? 4 : 0)
                | (facts.leftFold ? 8 : 0)
                | (facts.derived ? 16 : 0)
                | (facts.board ? 32 : 0);
    }
}
