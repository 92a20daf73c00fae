package io.muster.internal.bootstrap;

import io.muster.internal.health.Failure;
import io.muster.internal.health.Network;
import io.muster.internal.net.Contact;
import io.muster.internal.net.Listener;
import io.muster.internal.net.Secret;
import io.muster.internal.plan.Topology;
import io.muster.internal.settings.Settings;
import io.muster.internal.shm.status.Doorbells;
import io.muster.internal.shm.status.Presence;
import io.muster.internal.shm.status.StatusFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * A group on one machine, which meets in its status file. If the settings divide it into nodes, the loopback ports and
 * the secret pass through that file, which only its owner can read.
 */
final class DirectoryBootstrap extends Bootstrap {
    /** Each look asks the kernel about one rank in so many. */
    private static final int LIVENESS_STRIDE = 8;

    DirectoryBootstrap(JoinRequest request, Settings settings, RankInfo info) {
        super(request, settings, info);
    }

    @Override
    StatusFile enter() throws IOException {
        checkFitsMachine(request.size());
        if (NodeLayout.perMachine(request.size(), settings) == 1) {
            return enterStatusFile(request.name(), info);
        }
        listener = Listener.onLoopback();
        return enterStatusFile(request.name(), info.withNewToken().with(listener.contact()));
    }

    @Override
    int[] awaitEntered(StatusFile status) {
        int[] all = IntStream.range(0, request.size()).toArray();
        awaitAll(status, all, Presence.JOINING);
        infos = new ArrayList<>();
        for (int rank : all) {
            infos.add(RankInfo.decode(status.rankInfo(rank)));
        }
        RankInfo.checkAllAgree(infos);
        return all;
    }

    @Override
    Topology awaitMapped(StatusFile status, int[] local) {
        awaitAll(status, local, Presence.LIVE);
        return machines(new int[local.length]);
    }

    @Override
    Network connect(StatusFile status, Doorbells doorbells) throws IOException {
        List<Contact> contacts = infos.stream().map(RankInfo::contact).toList();
        return startNetwork(request.name(), Secret.of(infos.get(0).token()), contacts, status, doorbells);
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
            deadline.pause(() -> "ranks "
                    + Arrays.toString(Arrays.stream(ranks).filter(behind).toArray()) + " of " + request.size()
                    + " are missing. Start them with the same group name, size and directory.");
        }
    }

    private static boolean allMapped(StatusFile status, int[] ranks) {
        return Arrays.stream(ranks).allMatch(status::hasBeenLive);
    }
}
