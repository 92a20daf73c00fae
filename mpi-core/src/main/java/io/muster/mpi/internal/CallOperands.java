package io.muster.mpi.internal;

import io.muster.Blocks;
import io.muster.Span;
import io.muster.Type;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the buffers of one collective at a time into spans. Dense items are used where they lie. Others go through a
 * packed copy, as do blocks that overlap or do not fit, and what remains to be unpacked is collected until the end.
 */
public final class CallOperands {
    /** In place of the send buffer or, in a scatter, the receive buffer. */
    public static final Object IN_PLACE = new Object();

    final ReceiveBlocks wanted;

    private final int ranks;
    private final long[] sendBytes;
    private final long[] sendOrigins;
    private @Nullable Runnable completion;

    CallOperands(int ranks) {
        this.ranks = ranks;
        wanted = new ReceiveBlocks(ranks);
        sendBytes = new long[ranks];
        sendOrigins = new long[ranks];
    }

    /** Copied if it may overlap the buffer that the call writes. */
    static Span input(@Nullable Object buffer, long count, TypeMap map, Type as, @Nullable Object written) {
        return map.dense && !ProgramBuffer.mayOverlap(buffer, written)
                ? ProgramBuffer.of(buffer).front(PendingError.checkCount(count) * map.size, as)
                : Items.of(buffer, count, map).packed().as(as);
    }

    /** With {@code keeps}, the span starts with the buffer's present contents, as a call in place needs. */
    Span output(@Nullable Object buffer, long count, TypeMap map, Type as, boolean keeps) {
        if (map.dense) {
            return ProgramBuffer.of(buffer).front(PendingError.checkCount(count) * map.size, as);
        }
        Items items = Items.of(buffer, count, map).checked();
        return staged(items, keeps ? items.packed() : ProgramBuffer.scratch(items.bytes()))
                .as(as);
    }

    /** Room for so many bytes, which may be more or fewer than the items have. */
    Span outputOf(@Nullable Object buffer, int count, TypeMap map, long sent) {
        ProgramBuffer whole = ProgramBuffer.of(buffer);
        return map.dense && sent <= Math.min(count * map.size, whole.bytes.bytes())
                ? whole.front(sent, Type.BYTE)
                : staged(Items.of(buffer, count, map), ProgramBuffer.scratch(sent));
    }

    Blocks inputs(@Nullable Object buffer, int[] counts, int[] displacements, TypeMap map, @Nullable Object written) {
        checkOnePerRank(counts.length, displacements.length);
        ProgramBuffer whole = ProgramBuffer.of(buffer);
        boolean direct = map.dense && !ProgramBuffer.mayOverlap(buffer, written);
        for (int rank = 0; rank < ranks; rank++) {
            sendBytes[rank] = PendingError.checkCount(counts[rank]) * map.size;
            sendOrigins[rank] = counts[rank] == 0 ? 0 : displacements[rank] * map.extent;
            if (direct) {
                whole.checkHolds(sendOrigins[rank], sendOrigins[rank] + sendBytes[rank]);
            }
        }
        if (direct) {
            return Blocks.of(whole.bytes, sendBytes, sendOrigins);
        }
        Blocks packed = scratchBlocks(sendBytes);
        for (int rank = 0; rank < ranks; rank++) {
            new Items(whole, sendOrigins[rank], counts[rank], map).checked().pack(packed.block(rank));
        }
        return packed;
    }

    /** Equal blocks of a span. */
    Blocks evenBlocks(Span all) {
        Arrays.fill(sendBytes, all.bytes() / ranks);
        return Blocks.of(all, sendBytes);
    }

    /**
     * Room for blocks of these sizes, which end up where they are {@link #wanted}.
     *
     * @param kept the rank whose block starts with its present contents, or -1
     */
    Blocks outputs(@Nullable Object buffer, TypeMap map, long[] sent, int kept) {
        ProgramBuffer whole = ProgramBuffer.of(buffer);
        return map.dense && wanted.takeDirectly(sent, whole.bytes.bytes())
                ? Blocks.of(whole.bytes, sent, wanted.origins)
                : stagedBlocks(whole, map, sent, kept);
    }

    /** The same for equal blocks, one after another. */
    Span evenOutput(@Nullable Object buffer, TypeMap map, long[] sent, int kept) {
        ProgramBuffer whole = ProgramBuffer.of(buffer);
        return map.dense && sent[0] == wanted.room[0] && sent[0] * ranks <= whole.bytes.bytes()
                ? whole.front(sent[0] * ranks, Type.BYTE)
                : stagedBlocks(whole, map, sent, kept).span();
    }

    /** Blocks with a type each, at displacements in bytes. */
    Items[] mixed(@Nullable Object buffer, int[] counts, int[] displacements, TypeHandle[] types) {
        checkOnePerRank(counts.length, Math.min(displacements.length, types.length));
        ProgramBuffer whole = ProgramBuffer.of(buffer);
        Items[] blocks = new Items[ranks];
        Arrays.setAll(blocks, rank -> new Items(whole, displacements[rank], counts[rank], types[rank].usable()));
        return blocks;
    }

    /** Has the packed bytes go to the items at the end, after those that were staged before. */
    Span staged(Items items, Span packed) {
        Runnable earlier = completion;
        completion = () -> {
            if (earlier != null) {
                earlier.run();
            }
            items.deliver(packed);
        };
        return packed;
    }

    void complete() {
        Runnable remaining = takeCompletion();
        if (remaining != null) {
            remaining.run();
        }
    }

    @Nullable
    Runnable takeCompletion() {
        Runnable taken = completion;
        if (taken != null) {
            completion = null;
        }
        return taken;
    }

    void checkOnePerRank(int counts, int others) {
        if (counts < ranks || others < ranks) {
            throw new PendingError(
                    PendingError.ERR_ARG,
                    "an array has " + Math.min(counts, others) + " entries for " + ranks
                            + " ranks. Give one per rank.");
        }
    }

    private Blocks stagedBlocks(ProgramBuffer whole, TypeMap map, long[] sent, int kept) {
        Blocks packed = scratchBlocks(sent);
        Items[] items = new Items[ranks];
        Arrays.setAll(items, rank -> wanted.itemsOf(rank, whole, map));
        if (kept >= 0) {
            items[kept].checked().pack(packed.block(kept));
        }
        completion = () -> IntStream.range(0, ranks).forEach(rank -> items[rank].deliver(packed.block(rank)));
        return packed;
    }

    private static Blocks scratchBlocks(long[] lengths) {
        long[] offsets = new long[lengths.length];
        Arrays.setAll(offsets, rank -> rank == 0 ? 0 : offsets[rank - 1] + lengths[rank - 1]);
        return Blocks.of(ProgramBuffer.scratch(Arrays.stream(lengths).sum()), lengths.clone(), offsets);
    }
}
