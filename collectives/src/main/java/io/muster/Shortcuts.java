package io.muster;

import io.muster.internal.engine.Express;
import io.muster.internal.engine.Session;
import io.muster.internal.engine.Team;
import io.muster.internal.os.IoVec;
import io.muster.internal.plan.Facts;
import io.muster.spi.Collective;
import java.lang.ref.Reference;

/**
 * Offers short blocking calls to the engine's {@link Express}, if their arguments are plainly right. Each method tells
 * whether the call was made. If not, it is left to {@link Binder}, which knows the rarer cases and words the errors.
 */
@SuppressWarnings("ReachabilityFenceUsage") // A fence on the way that returns holds for the length of the call.
final class Shortcuts {
    private final Session session;
    private final Express express;
    private final Reductions reductions;
    private final IoVec inputs;
    private final IoVec outputs;
    private final int rank;
    private final int size;

    Shortcuts(Team team, Reductions reductions) {
        this.reductions = reductions;
        session = team.session();
        express = new Express(team, thrown -> Exceptions.translate(thrown, team));
        inputs = team.blockingCall().operands().input();
        outputs = team.blockingCall().operands().output();
        rank = team.rank();
        size = team.size();
    }

    boolean barrier() {
        return express.barrier();
    }

    boolean bcast(Span data, int root) {
        return isShort(data.bytes)
                && root >= 0
                && root < size
                && data.storage.open
                && (data.writableType != null || root == rank)
                && express.bcast(data.type.element, root, data.base, data.address, data.bytes)
                && keep(data, data);
    }

    boolean allreduce(Span input, Span output, Op op) {
        long bytes = input.bytes;
        return isShort(bytes)
                && bytes == output.bytes
                && fit(input, output)
                && !(input.swapped || output.swapped)
                && (input == output || Overlaps.apart(input, output))
                && op.combiner == null
                && express.allreduce(
                        input.type.element,
                        reductions.of(op, input.type),
                        input.base,
                        input.address,
                        output.base,
                        output.address,
                        bytes)
                && keep(input, output);
    }

    boolean allgather(Span input, Span output) {
        long bytes = input.bytes;
        return isShort(bytes)
                && bytes * size == output.bytes
                && fit(input, output)
                && Overlaps.apart(input, output)
                && express.allgather(input.type.element, input.base, input.address, output.base, output.address, bytes)
                && keep(input, output);
    }

    boolean alltoall(Span input, Span output) {
        long bytes = input.count() / size << input.type.shift;
        if (!isShort(bytes) || bytes * size != input.bytes || input.bytes != output.bytes || !mayList(input, output)) {
            return false;
        }
        inputs.setEqualBlocks(input.base, input.address, bytes, size);
        outputs.setEqualBlocks(output.base, output.address, bytes, size);
        return express.alltoall(Collective.ALLTOALL, input.type.element, bytes) && keep(input, output);
    }

    /** Whether the blocks are short shows only once they are listed, which is most of the work of any call. */
    boolean alltoallv(Blocks input, Blocks output) {
        return mayList(input.span, output.span)
                && list(inputs, input) < 0
                && list(outputs, output) == IoVec.ASCENDING
                && express.alltoall(Collective.ALLTOALLV, input.span.type.element, Facts.UNKNOWN)
                && keep(input.span, output.span);
    }

    /** The lists are those of the blocking call, which must not be running. */
    private boolean mayList(Span input, Span output) {
        session.checkNotInside();
        return input.bytes > 0 && fit(input, output) && Overlaps.apart(input, output);
    }

    private int list(IoVec pieces, Blocks blocks) {
        Span span = blocks.span;
        long[] offsets = blocks.offsets;
        return blocks.counts.length == size && (offsets == null || offsets.length == size)
                ? pieces.setBlocks(span.base, span.address, span.count(), span.type.shift, blocks.counts, offsets)
                : 0;
    }

    private static boolean isShort(long bytes) {
        return bytes > 0 && bytes <= Express.MOST_BYTES;
    }

    private static boolean fit(Span input, Span output) {
        return input.type == output.writableType && input.storage.open && output.storage.open;
    }

    private static boolean keep(Span input, Span output) {
        Reference.reachabilityFence(input);
        Reference.reachabilityFence(output);
        return true;
    }
}
