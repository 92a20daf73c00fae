package io.muster.internal.shm.board;

import io.muster.internal.os.IoVec;
import io.muster.internal.os.Memory;
import io.muster.internal.os.NativeBlock;
import org.jspecify.annotations.Nullable;

/**
 * The commonest calls on short blocks, each in as few instructions as it can be. Each returns whether it has ended. If
 * not, {@link StreamingCopy} or {@link StreamingFold} must start the same call, and will not publish a second time.
 *
 * <p>The loops count with {@code incrementExact}. The compiler would lay a counted loop out for many rounds, at the
 * cost of the first.
 */
public final class ShortCalls {
    public static final long MOST_BYTES = ShortBlocks.MOST_BYTES;

    private final Board board;
    private final ShortBlocks blocks;
    private final NativeBlock partialResult = new NativeBlock(MOST_BYTES);
    private final int me;
    private final int others;

    /** Calls need a board of two members or more. */
    public ShortCalls(Board board) {
        this.board = board;
        blocks = new ShortBlocks(board);
        me = board.member();
        others = board.members() - 1;
    }

    public boolean bcast(int root, @Nullable Object base, long address, long bytes, long digest, int polls) {
        return (root == me
                        ? blocks.publish(base, address, bytes, digest)
                        : blocks.read(root, false, base, address, bytes, digest, polls))
                && end();
    }

    public boolean barrier(long digest, int polls) {
        if (!blocks.publish(null, 0, 0, digest)) {
            return false;
        }
        for (int nth = 0; nth != others; nth = Math.incrementExact(nth)) {
            if (blocks.await(board.writerOf(nth), false, 0, digest, polls) == ShortBlocks.ABSENT) {
                return false;
            }
        }
        return end();
    }

    public boolean allgather(
            @Nullable Object sourceBase,
            long source,
            @Nullable Object targetBase,
            long target,
            long bytes,
            long digest,
            int polls) {
        if (!blocks.publish(sourceBase, source, bytes, digest)) {
            return false;
        }
        Memory.copy(sourceBase, source, targetBase, target + me * bytes, bytes);
        for (int nth = 0; nth != others; nth = Math.incrementExact(nth)) {
            int writer = board.writerOf(nth);
            if (!blocks.read(writer, false, targetBase, target + writer * bytes, bytes, digest, polls)) {
                return false;
            }
        }
        return end();
    }

    /** Source and target lie apart, with a block for each member. It ends only if the directory fits in the cell. */
    public boolean alltoall(IoVec source, IoVec target, long digest, int polls) {
        long own = source.length(me);
        if (own != target.length(me) || own > MOST_BYTES || !blocks.publish(source, true, digest)) {
            return false;
        }
        Memory.copy(source.base(me), source.address(me), target.base(me), target.address(me), own);
        for (int nth = 0; nth != others; nth = Math.incrementExact(nth)) {
            int writer = board.writerOf(nth);
            long length = target.length(writer);
            if (!blocks.read(writer, true, target.base(writer), target.address(writer), length, digest, polls)) {
                return false;
            }
        }
        return end();
    }

    /** The left fold. The target may be the source, since it is written only once all blocks have come. */
    public boolean allreduce(
            @Nullable Object sourceBase,
            long source,
            @Nullable Object targetBase,
            long target,
            long bytes,
            Reducer reducer,
            long digest,
            int polls) {
        if (!blocks.publish(sourceBase, source, bytes, digest)) {
            return false;
        }
        Object leftBase = null;
        long left = 0;
        for (int writer = 0; ; writer = Math.incrementExact(writer)) {
            Object base = writer == me ? sourceBase : null;
            long address = writer == me ? source : blocks.await(writer, false, bytes, digest, polls);
            if (writer != me && address == ShortBlocks.ABSENT) {
                return false;
            } else if (writer == others) {
                reducer.combine(leftBase, left, base, address, targetBase, target, bytes);
                return end();
            } else if (writer == 0) {
                leftBase = base;
                left = address;
            } else {
                reducer.combine(leftBase, left, base, address, null, partialResult.address(), bytes);
                leftBase = null;
                left = partialResult.address();
            }
        }
    }

    private boolean end() {
        board.finishReading();
        return board.endCall();
    }
}
