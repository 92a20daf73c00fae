package io.muster;

import io.muster.internal.comm.CommState;
import io.muster.internal.health.Purpose;
import io.muster.internal.os.IoVec;
import io.muster.internal.plan.Topology;
import io.muster.internal.progress.Storage;
import io.muster.spi.Collective;
import java.util.function.Function;
import org.agrona.BitUtil;

/**
 * The calls whose receivers know no sizes beforehand, composed of ordinary ones: first the senders describe their
 * data, then whatever cannot be read in place is moved.
 */
final class Exchanges {
    /** Up to here, a view's copies cost less as garbage than as a system call. */
    private static final int MOST_COPIES_ON_HEAP = 1 << 18;

    /** A descriptor is a reference into shared memory, or {@link Resources#PRIVATE}, and then a shape. */
    private static final int DESCRIPTOR_WORDS = 2;

    // A shape is the size in bytes, above these bits.
    private static final int TYPE_MASK = 7;
    private static final int SWAPPED = 8;
    private static final int SOME_RANK_COPIES = 16;
    private static final int UNTYPED = 32;
    private static final int SHAPE_BITS = 6;

    private static final Type[] TYPES = Type.values();

    private final CommState state;
    private final Collectives collectives;
    private final Topology topology;
    private final Resources resources;
    private final int rank;
    private final int size;
    private final IoVec blocks = new IoVec();
    private final long[] sent;
    private final long[] received;
    private final Span sentSpan;
    private final Span receivedSpan;
    private final Span firstReceived;

    Exchanges(CommState state, Collectives collectives, Resources resources) {
        this.state = state;
        this.collectives = collectives;
        this.resources = resources;
        topology = state.group().topology();
        rank = state.group().rank();
        size = state.group().size();
        sent = new long[DESCRIPTOR_WORDS * size];
        received = new long[DESCRIPTOR_WORDS * size];
        sentSpan = Span.of(sent);
        receivedSpan = Span.of(received);
        firstReceived = receivedSpan.slice(0, DESCRIPTOR_WORDS);
    }

    Blocks allgatherv(Span input) {
        return compose("input", input, this::allgatherHeld);
    }

    Blocks alltoallv(Blocks input) {
        return compose("input", input.span, held -> alltoallHeld(input.in(held)));
    }

    View bcastView(Span data, int root) {
        Checks.rank("root", root, size);
        return compose("data", rank == root ? data : Span.EMPTY, held -> viewRoot(held, root));
    }

    View alltoallvView(Blocks input) {
        return compose("input", input.span, held -> viewAll(input.in(held)));
    }

    /** The input is held throughout, or a close between two of the calls would leave the other ranks in the second. */
    private <T> T compose(String role, Span input, Function<Span, T> calls) {
        return collectives.compose(() -> {
            try (Span held = Spans.held(state.session().engine().gate(), role, input)) {
                return calls.apply(held);
            }
        });
    }

    private Blocks allgatherHeld(Span input) {
        sent[0] = shape(input.bytes, input, false);
        run(Collective.ALLGATHER, Purpose.COUNTS, sentSpan.slice(0, 1), receivedSpan.slice(0, size));

        Blocks output = roomForReceivedShapes();
        run(Collective.ALLGATHERV, Purpose.USER, input, output);
        return output;
    }

    private Blocks alltoallHeld(Blocks input) {
        list(input);
        for (int peer = 0; peer < size; peer++) {
            sent[peer] = shape(blocks.length(peer), input.span, false);
        }
        run(Collective.ALLTOALL, Purpose.COUNTS, sentSpan.slice(0, size), receivedSpan.slice(0, size));

        Blocks output = roomForReceivedShapes();
        run(Collective.ALLTOALLV, Purpose.USER, input, output);
        return output;
    }

    private View viewRoot(Span source, int root) {
        if (rank == root) {
            received[0] = topology.nodes() == 1 ? resources.referenceTo(source) : Resources.PRIVATE;
            received[1] = shape(source.bytes, source, false);
        }
        bcast(firstReceived, root);

        long shape = received[1];
        Span copy = Span.EMPTY;
        if (received[0] == Resources.PRIVATE) {
            copy = rank == root ? copy : roomForCopies(shape >>> SHAPE_BITS);
            bcast((rank == root ? source : copy).as(Type.BYTE), root);
        }
        Storage storage = resources.openView(source, copy);
        Span part = rank == root ? part(storage, source, source.address, shape) : part(storage, 0, copy, 0);
        return new View(state, collectives, storage, root, part);
    }

    private View viewAll(Blocks input) {
        Span source = input.span;
        list(input);
        describeBlocks(source);
        run(Collective.ALLTOALL, Purpose.VIEW, sentSpan, receivedSpan);

        boolean someRankCopies = false;
        for (int peer = 0; peer < size; peer++) {
            someRankCopies |= (received[DESCRIPTOR_WORDS * peer + 1] & SOME_RANK_COPIES) != 0;
        }
        Blocks copies = someRankCopies ? moveUnviewable(source) : Blocks.EMPTY;
        Storage storage = resources.openView(source, copies.span);
        Span[] parts = new Span[size];
        for (int peer = 0; peer < size; peer++) {
            parts[peer] = peer == rank
                    ? part(storage, source, blocks.address(rank), sent[DESCRIPTOR_WORDS * rank + 1])
                    : part(storage, peer, copies.span, someRankCopies ? copies.offset(peer) : 0);
        }
        return new View(state, collectives, storage, 0, parts);
    }

    private void run(Collective collective, Purpose purpose, Object input, Object output) {
        collectives.run(collective, purpose, input, output, null, Collectives.NO_ROOT);
    }

    private void bcast(Span data, int root) {
        collectives.run(Collective.BCAST, Purpose.VIEW, Span.EMPTY, data, null, root);
    }

    private void list(Blocks input) {

        Arguments.listBlocks("input", blocks, input, size);
    }

    private void describeBlocks(Span source) {
        long reference = resources.referenceTo(source);
        boolean someRankCopies = false;
        for (int peer = 0; peer < size; peer++) {
            boolean viewable = reference != Resources.PRIVATE && topology.nodeOf(peer) == topology.nodeOf(rank);
            sent[DESCRIPTOR_WORDS * peer] =
                    viewable ? reference + blocks.address(peer) - source.address : Resources.PRIVATE;
            someRankCopies |= !viewable && peer != rank && blocks.length(peer) > 0;
        }
        for (int peer = 0; peer < size; peer++) {
            sent[DESCRIPTOR_WORDS * peer + 1] = shape(blocks.length(peer), source, someRankCopies);
        }
    }

    /** Moves the blocks of other ranks that cannot be read in place, as bytes. */
    private Blocks moveUnviewable(Span source) {
        long[] sendCounts = new long[size];
        long[] sendOffsets = new long[size];
        long[] receiveCounts = new long[size];
        long[] receiveOffsets = new long[size];
        long end = 0;
        for (int peer = 0; peer < size; peer++) {
            sendCounts[peer] = bytesToCopy(sent, peer);
            sendOffsets[peer] = blocks.address(peer) - source.address;
            receiveCounts[peer] = bytesToCopy(received, peer);
            receiveOffsets[peer] = end;
            end = BitUtil.align(end + receiveCounts[peer], Long.BYTES);
        }
        Blocks copies = Blocks.of(roomForCopies(end), receiveCounts, receiveOffsets);
        run(Collective.ALLTOALLV, Purpose.VIEW, Blocks.of(source.as(Type.BYTE), sendCounts, sendOffsets), copies);

        return copies;
    }

    private long bytesToCopy(long[] descriptors, int peer) {
        boolean copied = peer != rank && descriptors[DESCRIPTOR_WORDS * peer] == Resources.PRIVATE;
        return copied ? descriptors[DESCRIPTOR_WORDS * peer + 1] >>> SHAPE_BITS : 0;
    }

    /** What a received descriptor names: shared memory, or else bytes among the copies. */
    private Span part(Storage storage, int descriptor, Span copies, long offset) {
        long reference = received[DESCRIPTOR_WORDS * descriptor];
        long shape = received[DESCRIPTOR_WORDS * descriptor + 1];
        return reference == Resources.PRIVATE
                ? part(storage, copies, copies.address + offset, shape)
                : part(storage, Span.EMPTY, resources.addressOf(reference), shape);
    }

    private static Span part(Storage storage, Span within, long address, long shape) {
        Type type = typeOf(shape);
        return new Span(type, within.base, address, shape >>> SHAPE_BITS, storage, true, (shape & SWAPPED) != 0, false);
    }

    private static long shape(long bytes, Span source, boolean someRankCopies) {
        return (bytes << SHAPE_BITS)
                | (someRankCopies ? SOME_RANK_COPIES : 0)
                | (source.swapped ? SWAPPED : 0)
                | (source.isUntyped() ? UNTYPED : 0)
                | source.type.ordinal();
    }

    private static Span roomForCopies(long bytes) {
        return Spans.fresh(Type.BYTE, bytes, false, MOST_COPIES_ON_HEAP);
    }

    /** Of this rank's type and order or, if it passed {@link Span#EMPTY}, those of a rank that passed more. */
    private Blocks roomForReceivedShapes() {
        long[] counts = new long[size];
        long total = 0;
        long model = received[rank];
        for (int peer = 0; peer < size; peer++) {
            counts[peer] = typeOf(received[peer]).countOf(received[peer] >>> SHAPE_BITS);
            total += counts[peer];
            model = (model & UNTYPED) == 0 ? model : received[peer];
        }
        Type type = typeOf(model);
        return Blocks.of(Spans.fresh(type, type.bytesOf(total), (model & SWAPPED) != 0, Spans.LONGEST_ARRAY), counts);
    }

    private static Type typeOf(long shape) {
        return TYPES[(int) shape & TYPE_MASK];
    }
}
