package io.muster.internal.engine;

import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes communicators out of one. Each gets a context that all its members work out alike. */
public final class Derivations {
    private final Team team;
    private final Session session;
    private final Map<Long, Long> subsetsMade = new HashMap<>();

    public Derivations(Team team) {
        this.team = team;
        session = team.session();
    }

    /** Splits by colour, ordered by key and then by rank. A negative colour gives null. */
    public @Nullable Team split(int color, int key) {
        return derive(Purpose.SPLIT, color, key);
    }

    public Team dup() {
        return Objects.requireNonNull(derive(Purpose.DUP, 0, 0));
    }

    /** The members agree on a context without a word: each counts how often it has made this same subset. */
    public Team subset(int[] members) {
        team.enter();
        session.leave();
        if (!session.hasRoomForTeam()) {
            throw tooManyTeams(team.rank());
        }
        long identity = Signature.chain(team.context(), -1);
        for (int member : members) {
            identity = Signature.chain(identity, member);
        }
        long serial = subsetsMade.merge(identity, 1L, Long::sum);
        int[] inWorld = Arrays.stream(members).map(team::worldRankOf).toArray();
        String childName = team.name() + "/subset" + serial + "." + members[0];
        return session.adopt(new Team(session, childName, Signature.chain(identity, -serial), inWorld, true));
    }

    private @Nullable Team derive(Purpose purpose, int color, int key) {
        long[] choices = new long[team.size()];
        // A rank that cannot take one more says so, so that all refuse together.
        int ownColor = color < 0 ? -1 : session.hasRoomForTeam() ? color : Integer.MIN_VALUE;
        choices[team.rank()] = (long) ownColor << Integer.SIZE | Integer.toUnsignedLong(key);
        team.run(team.allgatherInPlace(choices, purpose));
        for (int each = 0; each < choices.length; each++) {
            if (choices[each] >> Integer.SIZE == Integer.MIN_VALUE) {
                throw tooManyTeams(each);
            }
        }
        if (color < 0) {
            return null;
        }
        int[] members = IntStream.range(0, team.size())
                .filter(each -> choices[each] >> Integer.SIZE == color)
                .boxed()
                .sorted(Comparator.comparingInt(each -> (int) choices[each]))
                .mapToInt(team::worldRankOf)
                .toArray();
        String childName = team.name() + "/" + purpose.phrase() + team.journal().calls()
                + (purpose == Purpose.SPLIT ? "." + color : "");
        long childContext =
                Signature.chain(Signature.chain(team.context(), team.journal().calls()), color);
        return session.adopt(new Team(session, childName, childContext, members, true));
    }

    private IllegalStateException tooManyTeams(int member) {
        return new IllegalStateException("rank " + member + " of " + team.name() + " already has " + Session.MOST_TEAMS
                + " communicators open, which is the limit. Close those that are no longer used.");
    }
}
