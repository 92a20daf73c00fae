package io.muster.mpi.internal;

import io.muster.Communicator;
import io.muster.Request;
import io.muster.Span;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The state behind a communicator's handle.
 *
 * @param <R> the dialect's request
 * @param <X> the dialect's exception
 */
public abstract class CommContext<R, X extends Exception> {
    public final MpiProcess process;
    public final Communicator engine;
    public final int rank;
    public final int size;

    /** The members' ranks in the world. */
    public final int[] members;

    /** These two serve the one collective that may be starting. */
    final CallOperands operands;

    final SentSizes sizes;

    protected CommContext(MpiProcess process, Communicator engine, int[] members) {
        this.process = process;
        this.engine = engine;
        this.members = members;
        rank = engine.rank();
        size = engine.size();
        operands = new CallOperands(size);
        sizes = new SentSizes(engine);
    }

    /** Ends the job, or returns the exception to throw. */
    public abstract X raise(RuntimeException problem);

    /** Null stands for a blocking call, which has no request. */
    protected abstract R requestOf(@Nullable PendingCall transfer);

    /** Refuses buffers that the dialect does not take for a call that outlasts its method. */
    protected abstract void checkOutlastsCall(@Nullable Object one, @Nullable Object other);

    /** Whether a send that outlasts its method reads its buffer at the start, and no later. */
    protected boolean copiesStartedSends() {
        return false;
    }

    public final int[] allRanks() {
        return IntStream.range(0, size).toArray();
    }

    public final int[] membersAt(int[] ranks) {
        return Arrays.stream(ranks).map(each -> members[each]).toArray();
    }

    /** A collective that finds the ranks with this one's colour, by key and then by rank. */
    public final int[] ranksOfColour(int colour, int key) {
        int[] choices = new int[2 * size];
        engine.allgather(Span.of(new int[] {colour, key}), Span.of(choices));
        return IntStream.range(0, size)
                .filter(each -> choices[2 * each] == colour)
                .boxed()
                .sorted(Comparator.comparingInt(each -> choices[2 * each + 1]))
                .mapToInt(Integer::intValue)
                .toArray();
    }

    /** The ranks of a group's members; null if this one is not among them. */
    public final int @Nullable [] ranksOfGroup(int[] group) {
        int[] ranks = Arrays.stream(group)
                .map(member -> Groups.rankIn(members, member))
                .toArray();
        if (Arrays.stream(ranks).anyMatch(each -> each == Groups.UNDEFINED)) {
            throw new PendingError(PendingError.ERR_GROUP, "the group has a member that the communicator lacks.");
        }
        return Groups.rankIn(ranks, rank) == Groups.UNDEFINED ? null : ranks;
    }

    /** The first so many ranks, for a topology; null if this one is not among them. */
    public final int @Nullable [] firstRanks(int count) {
        if (count > size) {
            throw new PendingError(
                    PendingError.ERR_ARG,
                    "the topology needs " + count + " ranks, but there are " + size
                            + ". Make it smaller, or run more.");
        }
        return rank < count ? IntStream.range(0, count).toArray() : null;
    }

    public final boolean isRoot(int root) {
        if (root < 0 || root >= size) {
            throw badRank(PendingError.ERR_ROOT, "root", root);
        }
        return root == rank;
    }

    final PendingError badRank(int errorClass, String role, int bad) {
        return new PendingError(
                errorClass, "the " + role + " is " + bad + ", but the ranks are 0 to " + (size - 1) + ".");
    }

    /** Finishes a blocking collective. */
    final R ended() {
        operands.complete();
        return requestOf(null);
    }

    /** Wraps a collective that has started. */
    final R started(Request call) {
        Runnable completion = operands.takeCompletion();
        return requestOf(new PendingCall(call, completion != null, () -> {
            if (completion != null) {
                completion.run();
            }
            return Envelope.EMPTY;
        }));
    }

    /** As {@link #raise}, for a collective. */
    final X abandon(RuntimeException problem) {
        operands.takeCompletion();
        return raise(problem);
    }
}
