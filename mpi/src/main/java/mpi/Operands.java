package mpi;

import io.muster.Blocks;
import io.muster.Span;
import io.muster.Type;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the buffers of one collective at a time into spans. Dense items are used where they lie. Others go through a
 * packed copy, and what remains to be unpacked is collected until {@link #takeCompletion}.
 */
final class Operands {
    /** In place of the send buffer or, in a scatter, the receive buffer. */
    static final Object IN_PLACE = new Object();

    private final int ranks;
    private @Nullable Runnable completion;

    /** Weak, so that it keeps no buffer from the garbage collector. */
    private WeakReference<@Nullable BufferPair> lastPair = new WeakReference<>(null);

    Operands(int ranks) {
        this.ranks = ranks;
    }

    /** Copied if it may overlap the buffer that the call writes. */
    static Span input(@Nullable Object buffer, long count, TypeMap map, Type as, @Nullable Object written) {
        return map.dense && !Storage.mayOverlap(buffer, written)
                ? Storage.of(buffer).front(PendingError.checkCount(count) * map.size, as)
                : Items.of(buffer, count, map).packed().as(as);
    }

    /** With {@code keeps}, the span starts with the buffer's present contents, as a call in place needs. */
    Span output(@Nullable Object buffer, long count, TypeMap map, Type as, boolean keeps) {
        return map.dense
                ? Storage.of(buffer).front(PendingError.checkCount(count) * map.size, as)
                : staged(Items.of(buffer, count, map), keeps).as(as);
    }

    Blocks inputs(@Nullable Object buffer, int[] counts, int[] displacements, TypeMap map, @Nullable Object written) {
        checkOnePerRank(counts.length, displacements.length);
        return map.dense && !Storage.mayOverlap(buffer, written)
                ? Storage.of(buffer).blocks(ranks, counts, displacements, map.size)
                : staged(Storage.of(buffer), counts, displacements, map, true, false);
    }

    Blocks outputs(@Nullable Object buffer, int[] counts, int[] displacements, TypeMap map, boolean keeps) {
        checkOnePerRank(counts.length, displacements.length);
        return map.dense
                ? Storage.of(buffer).blocks(ranks, counts, displacements, map.size)
                : staged(Storage.of(buffer), counts, displacements, map, keeps, true);
    }

    /** Null if the buffers may overlap, or one is absent. */
    @Nullable
    BufferPair pairOf(@Nullable Object send, @Nullable Object recv) {
        BufferPair pair = lastPair.get();
        if (pair != null && pair.isOf(send, recv)) {
            return pair;
        }
        if (send == null || recv == null || Storage.mayOverlap(send, recv)) {
            return null;
        }
        pair = new BufferPair(ranks, send, recv);
        lastPair = new WeakReference<>(pair);
        return pair;
    }

    /** Blocks with a type each, at displacements in bytes. */
    Items[] mixed(@Nullable Object buffer, int[] counts, int[] displacements, Datatype[] types) {
        checkOnePerRank(counts.length, Math.min(displacements.length, types.length));
        Storage storage = Storage.of(buffer);
        Items[] blocks = new Items[ranks];
        Arrays.setAll(
                blocks, rank -> new Items(storage, displacements[rank], counts[rank], types[rank].usable()).checked());
        return blocks;
    }

    /** Room for the items, which is unpacked at the end. */
    Span staged(Items items, boolean keeps) {
        Span packed = keeps ? items.packed() : Storage.scratch(items.checked().bytes());
        atEnd(() -> items.unpack(packed));
        return packed;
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
                    MPI.ERR_ARG,
                    "an array has " + Math.min(counts, others) + " entries for " + ranks
                            + " ranks. Give one per rank.");
        }
    }

    private void atEnd(Runnable step) {
        Runnable later = completion;
        completion = later == null
                ? step
                : () -> {
                    step.run();
                    later.run();
                };
    }

    private Blocks staged(
            Storage storage, int[] counts, int[] displacements, TypeMap map, boolean packs, boolean unpacks) {
        Items[] items = new Items[ranks];
        Arrays.setAll(items, rank -> new Items(storage, displacements[rank] * map.extent, counts[rank], map).checked());
        long[] lengths = Arrays.stream(items).mapToLong(Items::bytes).toArray();
        Span packed = Storage.scratch(Arrays.stream(lengths).sum());
        Blocks blocks = Blocks.of(packed, lengths);
        for (int rank = 0; packs && rank < ranks; rank++) {
            items[rank].pack(blocks.block(rank));
        }
        if (unpacks) {
            atEnd(() -> IntStream.range(0, ranks).forEach(rank -> items[rank].unpack(blocks.block(rank))));
        }
        return blocks;
    }
}
