package io.muster.internal.comm;

import io.muster.internal.call.Dispatcher;
import io.muster.internal.health.Purpose;
import io.muster.internal.health.RankGroup;
import io.muster.internal.health.Signature;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/** Makes communicators out of one, inside the gate. Each gets a context that all its members work out alike. */
public final class Derivations {
    /** A series of subsets with a count of its own. Those from 0 are for threads that make subsets side by side. */
    public static final long PLAIN_SUBSETS = -1;

    /** In place of a colour: this rank cannot take one more. It says so, so that all refuse together. */
    private static final int NO_ROOM = -1;

    private final Session session;
    private final RankGroup parent;
    private final Dispatcher dispatcher;
    private final Map<Long, Long> subsetsMade = new HashMap<>();

    public Derivations(CommState state) {
        session = state.session();
        parent = state.group();
        dispatcher = state.dispatcher();
    }

    /** Splits by colour, which is 0 or more, ordered by key and then by rank. */
    public CommState split(Purpose purpose, int color, int key) {
        long ownColor = session.hasRoom() ? color : NO_ROOM;
        long[] choices = dispatcher.allgather((ownColor << Integer.SIZE) | Integer.toUnsignedLong(key), purpose);
        for (int each = 0; each < choices.length; each++) {
            if (choices[each] >> Integer.SIZE == NO_ROOM) {
                throw tooMany(each);
            }
        }
        int[] members = IntStream.range(0, parent.size())
                .filter(each -> choices[each] >> Integer.SIZE == color)
                .boxed()
                .sorted(Comparator.comparingInt(each -> (int) choices[each]))
                .mapToInt(parent::worldRankOf)
                .toArray();
        String name = purpose.phrase() + dispatcher.calls() + (purpose == Purpose.SPLIT ? "." + color : "");
        return add(name, Signature.chain(Signature.chain(parent.context(), dispatcher.calls()), color), members);
    }

    /** A duplicate, for ranks that have found their grids to have the same digest. */
    public CommState grid(long digest) {
        long[] digests = dispatcher.allgather(digest, Purpose.GRID);
        for (int each = 1; each < digests.length; each++) {
            if (digests[each] != digests[0]) {
                throw new IllegalArgumentException(
                        "ranks 0 and " + each + " ask for different grids. Give all the same lengths and flags.");
            }
        }
        return split(Purpose.DUP, 0, 0);
    }

    /** The members agree on a context without a word: each counts how often it has made this same subset. */
    public CommState subset(int[] members, long series) {
        return countedSubset("subset", series, members);
    }

    /** As a subset of all ranks, for a layer's own messages. Its count is apart from the program's subsets. */
    public CommState channel() {
        return countedSubset(
                "channel", PLAIN_SUBSETS - 1, IntStream.range(0, parent.size()).toArray());
    }

    private CommState countedSubset(String kind, long seed, int[] members) {
        session.health().check();
        parent.checkOpen();
        if (!session.hasRoom()) {
            throw tooMany(parent.rank());
        }
        long identity = Signature.chain(parent.context(), seed);
        for (int member : members) {
            identity = Signature.chain(identity, member);
        }
        long serial = subsetsMade.merge(identity, 1L, Long::sum);
        int[] inWorld = Arrays.stream(members).map(parent::worldRankOf).toArray();
        return add(kind + serial + "." + members[0], Signature.chain(identity, -serial), inWorld);
    }

    private CommState add(String name, long context, int[] worldRanks) {
        return session.add(parent.name() + "/" + name, context, worldRanks);
    }

    private IllegalStateException tooMany(int member) {
        return new IllegalStateException(
                "rank " + member + " of " + parent.name() + " already has " + Session.MOST_COMMUNICATORS
                        + " communicators open, which is the limit. Close those that are no longer used.");
    }
}
