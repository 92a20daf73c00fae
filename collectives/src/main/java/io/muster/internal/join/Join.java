package io.muster.internal.join;

import io.muster.internal.engine.Failure;
import io.muster.internal.engine.FirstCause;
import io.muster.internal.engine.Membership;
import io.muster.internal.engine.Session;
import io.muster.internal.engine.Team;
import io.muster.internal.os.Memory;
import io.muster.internal.plan.Topology;
import io.muster.internal.select.Selection;
import io.muster.internal.settings.Settings;
import io.muster.internal.shm.Doorbells;
import io.muster.internal.shm.Layout;
import io.muster.internal.shm.Presence;
import io.muster.internal.shm.Region;
import io.muster.internal.shm.StatusFile;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Forms a group: all enter the status file, check that they agree, map the region, and unlink it. */
public final class Join {
    /** Unless the setting says otherwise, a machine's heaps share this many addresses, up to a most for each. */
    private static final long HEAP_BYTES_PER_MACHINE = 256L << 30;

    private static final long LARGEST_DEFAULT_HEAP = 64L << 30;

    /** Each look asks the kernel about one rank in so many. */
    private static final int LIVENESS_STRIDE = 8;

    private final JoinRequest request;
    private final Settings settings;
    private final Selection selection;
    private final Patience patience;
    private final Card card;

    private Join(JoinRequest request) {
        this.request = request;
        settings = Settings.ofProcess(request.settings());
        selection = new Selection(settings);
        patience = new Patience(request, settings.get(Settings.JOIN_TIMEOUT));
        card = Card.ofThisRank(settings, selection);
    }

    /**
     * Joins, and returns the communicator of the whole group.
     *
     * @throws Failure if the group does not form
     * @throws OsException if this machine refuses something
     */
    public static Team join(JoinRequest request) {
        Memory.requireAccess();
        Join join = new Join(request);
        try {
            return new Session(join.form()).world();
        } catch (Failure failure) {
            join.noteFailure(failure);
            throw failure;
        }
    }

    private Membership form() {
        if (request.size() > Layout.MOST_RANKS_PER_MACHINE) {
            throw new IllegalArgumentException("a machine holds at most " + Layout.MOST_RANKS_PER_MACHINE
                    + " ranks of a group, not " + request.size() + ". Spread them over several.");
        }
        StatusFile status = enter();
        Region region = null;
        try {
            int[] local = IntStream.range(0, request.size()).toArray();
            awaitAll(status, local, Presence.JOINING);
            List<Card> cards = agreedCards(status, local);

            region = Region.open(status, local, heapBytes(local.length));
            status.markLive();
            awaitAll(status, local, Presence.LIVE);
            region.unlink();

            Doorbells doorbells = new Doorbells(status, cards.stream().allMatch(Card::hasMembarrier));
            return new Membership(
                    settings,
                    selection,
                    Topology.oneNode(request.size()),
                    status,
                    region,
                    doorbells,
                    null,
                    Card.areCrowded(cards),
                    request.cancelled(),
                    this::noteFailure);
        } catch (RuntimeException e) {
            status.fail(
                    e instanceof Failure failure
                            ? failure.encode()
                            : refusal("rank " + request.rank() + ": " + e.getMessage()));
            if (region != null) {
                region.close();
            }
            status.close();
            throw e;
        }
    }

    private StatusFile enter() {
        Path directory = settings.get(Settings.DIRECTORY);
        StatusFile.sweep(directory);
        while (true) {
            Optional<StatusFile> entered = StatusFile.tryEnter(
                    directory, request.name(), request.rank(), request.size(), card.encode(), Join::refusal);
            if (entered.isPresent()) {
                return entered.get();
            }
            patience.pause(() -> "members of an earlier group of that name in " + directory
                    + " have not closed. Give each attempt its own name.");
        }
    }

    /** Waits until all these ranks have come as far as a state. */
    private void awaitAll(StatusFile status, int[] ranks, Presence state) {
        IntPredicate behind = rank -> status.state(rank).compareTo(state) < 0;
        for (int turn = 0; ; turn++) {
            boolean complete = Arrays.stream(ranks).noneMatch(behind);
            // A rank that gives up leaves its cause, and then counts as closed.
            Optional<Failure> cause = status.cause().map(Failure::decode);
            if (cause.isPresent() && !(complete && state == Presence.LIVE && allMapped(status, ranks))) {
                throw cause.get();
            }
            if (complete) {
                return;
            }
            for (int index = turn % LIVENESS_STRIDE; index < ranks.length; index += LIVENESS_STRIDE) {
                if (status.presence(ranks[index]) == Presence.DEAD && status.state(ranks[index]) != Presence.LIVE) {
                    throw new Failure(
                            Failure.Kind.PEER_FAILED, ranks[index], "rank " + ranks[index] + " died as it joined.");
                }
            }
            patience.pause(() -> "ranks "
                    + Arrays.toString(Arrays.stream(ranks).filter(behind).toArray()) + " of " + request.size()
                    + " are missing. Start them with the same group name, size and directory.");
        }
    }

    private static boolean allMapped(StatusFile status, int[] ranks) {
        return Arrays.stream(ranks).allMatch(status::hasBeenLive);
    }

    private List<Card> agreedCards(StatusFile status, int[] ranks) {
        List<Card> cards =
                Arrays.stream(ranks).mapToObj(status::card).map(Card::decode).toList();
        for (int index = 1; index < ranks.length; index++) {
            cards.get(0).checkAgrees(ranks[0], cards.get(index), ranks[index]);
        }
        return cards;
    }

    private long heapBytes(int localRanks) {
        return settings.find(Settings.SHARED_HEAP)
                .orElse(Math.min(LARGEST_DEFAULT_HEAP, HEAP_BYTES_PER_MACHINE / localRanks));
    }

    private void noteFailure(Failure failure) {
        if (request.launched()) {
            FirstCause.note(failure);
        }
    }

    private static String refusal(String message) {
        return new Failure(Failure.Kind.REFUSED, Failure.NO_RANK, message).encode();
    }
}
