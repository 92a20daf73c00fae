package io.muster.internal.bootstrap;

import io.muster.internal.health.Failure;
import io.muster.internal.health.Network;
import io.muster.internal.net.Contact;
import io.muster.internal.net.Credentials;
import io.muster.internal.net.Listener;
import io.muster.internal.net.Mesh;
import io.muster.internal.net.Secret;
import io.muster.internal.os.Place;
import io.muster.internal.plan.Topology;
import io.muster.internal.settings.Settings;
import io.muster.internal.shm.Layout;
import io.muster.internal.shm.status.Doorbells;
import io.muster.internal.shm.status.StatusFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How the members of a group find one another and keep in step as it forms. {@link Join} calls the steps in order. */
abstract sealed class Bootstrap implements AutoCloseable permits DirectoryBootstrap, RendezvousBootstrap {
    final JoinRequest request;
    final Settings settings;
    final Deadline deadline;
    final RankInfo info;

    /** Those of all ranks, once {@link #awaitEntered} has returned. */
    List<RankInfo> infos = List.of();

    /** This rank's port, if the group needs TCP, until the network takes it over. */
    @Nullable
    Listener listener;

    Bootstrap(JoinRequest request, Settings settings, RankInfo info) {
        this.request = request;
        this.settings = settings;
        this.info = info;
        deadline = new Deadline(request, settings.get(Settings.JOIN_TIMEOUT));
    }

    /** Enters the status file of the group on this machine. */
    abstract StatusFile enter() throws IOException;

    /** Waits until all members have entered and agree, and returns those on this machine. */
    abstract int[] awaitEntered(StatusFile status) throws IOException;

    /** Waits until all have mapped their region, and returns a topology whose nodes are their machines. */
    abstract Topology awaitMapped(StatusFile status, int[] local) throws IOException;

    /** The network of a group that has more than one node. */
    abstract Network connect(StatusFile status, Doorbells doorbells) throws IOException;

    /** Tells the members on other machines why this one gives up. */
    void abandon(String reason) {}

    @Override
    public void close() {
        if (listener != null) listener.close();
    }

    final StatusFile enterStatusFile(String name, RankInfo shown) {
        Path directory = settings.get(Settings.DIRECTORY);
        StatusFile.sweep(directory);
        while (true) {
            Optional<StatusFile> entered = StatusFile.tryEnter(
                    directory, name, request.rank(), request.size(), shown.encode(), Bootstrap::refusal);
            if (entered.isPresent()) {
                return entered.get();
            }
            deadline.pause(() -> "members of an earlier group of that name in " + directory
                    + " have not closed. Give each attempt its own name.");
        }
    }

    final List<RankInfo> infosOf(int[] ranks) {
        List<RankInfo> theirs = new ArrayList<>();
        for (int rank : ranks) {
            theirs.add(infos.get(rank));
        }
        return theirs;
    }

    /** Ranks with equal labels share a machine. */
    final Topology machines(int[] labels) {
        Place[] places = new Place[labels.length];
        for (int rank = 0; rank < labels.length; rank++) {
            places[rank] = infos.get(rank).place();
        }
        return new Topology(labels, places);
    }

    final Network startNetwork(
            String job, Secret secret, List<Contact> contacts, StatusFile status, Doorbells doorbells)
            throws IOException {
        Credentials self = new Credentials(job, secret, request.rank());
        Mesh.Config config = new Mesh.Config(self, TcpLink.FORMAT, settings.get(Settings.LINK_TIMEOUT));
        Network network = new TcpNetwork(config, Objects.requireNonNull(listener), contacts, status, doorbells);
        listener = null;
        return network;
    }

    static void checkFitsMachine(int ranks) {
        if (ranks > Layout.MOST_RANKS_PER_MACHINE) {
            throw new IllegalArgumentException("a machine holds at most " + Layout.MOST_RANKS_PER_MACHINE
                    + " ranks of a group, not " + ranks + ". Spread them over several.");
        }
    }

    static String refusal(String message) {
        return new Failure(Failure.Kind.REFUSED, Failure.NO_RANK, message).encode();
    }
}
