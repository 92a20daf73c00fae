package io.muster.internal.bootstrap;

import io.muster.internal.comm.CommState;
import io.muster.internal.health.Failure;
import io.muster.internal.health.LostRanks;
import io.muster.internal.settings.Settings;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Forms a new group of a failed one's survivors. They agree on its members, join it, and agree on whether that worked
 * for all; if not, they go round again.
 */
public final class Shrink {
    /** The report of a rank that has nothing to complain of. Any other is why it could not join. */
    private static final String FINE = "";

    private static final String FOLLOWED = "another rank dropped out.";

    private static final String KEEP = "keep";
    private static final String GIVE_UP = "give-up ";
    private static final String SUFFIX = "-shrunk-";
    private static final int LONGEST_STEM = 160;
    private static final int MOST_TRIES_WITH_SAME_RANKS = 3;

    private final JoinRequest original;
    private final Agreement agreement;

    private BitSet members = new BitSet();
    private int tries;
    private @Nullable Joined joined;

    /** A joined communicator, and what its rank asked for. */
    public record Joined(CommState state, JoinRequest request) {}

    private Shrink(CommState failed, JoinRequest original) {
        this.original = original;
        agreement = new Agreement(failed.session());
    }

    public static Joined of(CommState failed, JoinRequest original) {
        if (failed.group().isDerived()) {
            throw new IllegalStateException("a failure ends all communicators of a join. Shrink the one that the join"
                    + " returned, and derive new ones from the result.");
        }
        Shrink shrink = new Shrink(failed, original);
        try {
            return shrink.run();
        } catch (RuntimeException | Error e) {
            shrink.agreement.withdraw();
            shrink.leaveAttempt();
            throw e;
        }
    }

    private Joined run() {
        agreement.report(FINE);
        while (true) {
            String decision = agreement.decide(this::decide);
            if (decision.equals(KEEP)) {
                if (joined == null) {
                    throw agreement.leftOut();
                }
                noteLostRanks();
                return joined;
            }
            leaveAttempt();
            if (decision.startsWith(GIVE_UP)) {
                throw Agreement.refusal(decision.substring(GIVE_UP.length()));
            }
            Attempt attempt = Attempt.decode(decision);
            if (!attempt.members.get(original.rank())) {
                throw agreement.leftOut();
            }
            tries = attempt.members.equals(members) ? tries + 1 : 1;
            members = attempt.members;
            agreement.report(join(attempt));
        }
    }

    private void noteLostRanks() {
        if (original.origin().launched()) {
            LostRanks.noteShrink(IntStream.range(0, original.size())
                    .filter(rank -> !members.get(rank))
                    .map(original.origin().ranks())
                    .collect(BitSet::new, BitSet::set, BitSet::or));
        }
    }

    /** The rank that decides is the lowest that remains, and so is rank 0 of what it proposes. */
    private String decide(SortedMap<Integer, String> reports) {
        BitSet remaining = new BitSet();
        reports.keySet().forEach(remaining::set);
        if (remaining.equals(members)) {
            String complaint = reports.values().stream()
                    .filter(report -> !report.equals(FINE))
                    .min(Comparator.comparing(FOLLOWED::equals))
                    .orElse(FINE);
            if (complaint.equals(FINE)) {
                return KEEP;
            }
            if (tries >= MOST_TRIES_WITH_SAME_RANKS) {
                return GIVE_UP + "the survivors could not form a new group: " + complaint;
            }
        }
        return new Attempt(remaining, ThreadLocalRandom.current().nextInt(), agreement.newRendezvous(remaining))
                .encode();
    }

    private String join(Attempt attempt) {
        Map<String, String> settings = new HashMap<>(original.settings());
        settings.put(Settings.RENDEZVOUS.name(), attempt.rendezvous);
        Cancellation cancellation = new Cancellation(original.cancelled(), () -> agreement.hasDropout(members));
        JoinRequest.Origin origin = original.origin();
        int[] firstRanks = members.stream().map(origin.ranks()).toArray();
        JoinRequest request = new JoinRequest(
                stem() + SUFFIX + HexFormat.of().toHexDigits(attempt.id),
                members.get(0, original.rank()).cardinality(),
                members.cardinality(),
                settings,
                original.secret(),
                cancellation,
                false,
                new JoinRequest.Origin(origin.launched(), rank -> firstRanks[rank]));
        try {
            joined = new Joined(Join.join(request), request);
            return FINE;
        } catch (RuntimeException e) {
            agreement.checkCaller();
            boolean followed = e instanceof Failure failure && failure.kind() == Failure.Kind.ABORTED;
            return followed ? FOLLOWED : Objects.requireNonNullElse(e.getMessage(), e.toString());
        } finally {
            cancellation.dropout = null;
        }
    }

    /** The name that the user gave, if it leaves room for a suffix. */
    private String stem() {
        String stem = original.name().replaceFirst(SUFFIX + "\\p{XDigit}{8}$", "");
        return URLEncoder.encode(stem, StandardCharsets.UTF_8).length() > LONGEST_STEM ? "group" : stem;
    }

    private void leaveAttempt() {
        if (joined != null) {
            joined.state().close();
            joined = null;
        }
    }

    /** Ends a join that can no longer succeed. The new session keeps it, so it lets go of the old one afterwards. */
    private static final class Cancellation implements BooleanSupplier {
        private final BooleanSupplier byUser;
        private volatile @Nullable BooleanSupplier dropout;

        Cancellation(BooleanSupplier byUser, BooleanSupplier dropout) {
            this.byUser = byUser;
            this.dropout = dropout;
        }

        @Override
        public boolean getAsBoolean() {
            BooleanSupplier whileJoining = dropout;
            return byUser.getAsBoolean() || (whileJoining != null && whileJoining.getAsBoolean());
        }
    }

    /** A proposed group: its ranks as the failed one numbered them, and where they meet unless on one machine. */
    private record Attempt(BitSet members, int id, String rendezvous) {
        static Attempt decode(String text) {
            String[] fields = text.split(" ", 3);
            return new Attempt(
                    BitSet.valueOf(HexFormat.of().parseHex(fields[0])), Integer.parseInt(fields[1]), fields[2]);
        }

        String encode() {
            return HexFormat.of().formatHex(members.toByteArray()) + " " + id + " " + rendezvous;
        }
    }
}
