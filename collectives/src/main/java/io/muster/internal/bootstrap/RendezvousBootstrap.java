package io.muster.internal.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.muster.internal.health.Failure;
import io.muster.internal.health.Network;
import io.muster.internal.net.Contact;
import io.muster.internal.net.Credentials;
import io.muster.internal.net.Rendezvous;
import io.muster.internal.net.RendezvousAddress;
import io.muster.internal.net.RendezvousException;
import io.muster.internal.net.Secret;
import io.muster.internal.plan.Topology;
import io.muster.internal.settings.Settings;
import io.muster.internal.shm.status.Doorbells;
import io.muster.internal.shm.status.Presence;
import io.muster.internal.shm.status.StatusFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A group on any number of machines, which meets at rank 0's address. Every member enters a status file whose name no
 * other join has had; those who then see each other there share a machine, whatever their host names say.
 */
final class RendezvousBootstrap extends Bootstrap {
    private static final Path BOOT_ID = Path.of("/proc/sys/kernel/random/boot_id");
    private static final int NONCE_DIGITS = 16;

    private final RendezvousAddress address;
    private final Secret secret;
    private final List<Contact> contacts = new ArrayList<>();
    private @Nullable Rendezvous rendezvous;
    private String job = "";

    RendezvousBootstrap(JoinRequest request, Settings settings, RankInfo info, RendezvousAddress address) {
        super(request, settings, info);
        this.address = address;
        secret = Secrets.find(request.secret(), settings, System.getenv());
    }

    /** What the members are told when the rendezvous fails. */
    static Failure failureOf(RendezvousException e, String group) {
        String message = "the group " + group + " did not form: " + e.getMessage() + ".";
        return switch (e.kind()) {
            case TIMEOUT ->
                new Failure(
                        Failure.Kind.TIMEOUT,
                        Failure.NO_RANK,
                        message + " If members are only slow, raise the setting join-timeout.");
            case MISMATCH -> new Failure(Failure.Kind.REFUSED, Failure.NO_RANK, message);
            case MEMBER_FAILED -> new Failure(Failure.Kind.PEER_FAILED, e.rank(), message);
            case INTERRUPTED -> new Failure(Failure.Kind.ABORTED, e.rank(), message);
        };
    }

    @Override
    StatusFile enter() throws IOException {
        rendezvous = Rendezvous.open(new Rendezvous.Config(
                new Credentials(request.name(), secret, request.rank()),
                request.size(),
                address,
                settings.get(Settings.JOIN_TIMEOUT),
                settings.get(Settings.LINK_TIMEOUT),
                request.cancelled()));
        infos = allGather(info.withNewToken().encode().getBytes(UTF_8)).stream()
                .map(part -> RankInfo.decode(new String(part, UTF_8)))
                .toList();
        RankInfo.checkAllAgree(infos);
        job = request.name() + "." + infos.get(0).token().substring(0, NONCE_DIGITS);
        return enterStatusFile(job + kernelTag(), info);
    }

    /** Machines that see one directory through a network file system share its files, but not their memory. */
    private static String kernelTag() {
        try {
            return Integer.toHexString(Files.readString(BOOT_ID).hashCode());
        } catch (IOException hiddenByASandbox) {
            return "";
        }
    }

    @Override
    int[] awaitEntered(StatusFile status) throws IOException {
        allGather(new byte[0]);
        int[] local = IntStream.range(0, request.size())
                .filter(rank -> status.state(rank) != Presence.ABSENT)
                .toArray();
        checkFitsMachine(local.length);
        return local;
    }

    @Override
    Topology awaitMapped(StatusFile status, int[] local) throws IOException {
        byte[] contact = new byte[0];
        if (local.length < request.size() || NodeLayout.perMachine(local.length, settings) > 1) {
            listener = Objects.requireNonNull(rendezvous).openListener();
            contact = listener.contact().encode();
        }
        ByteBuffer mine = ByteBuffer.allocate(Integer.BYTES + contact.length);
        List<byte[]> parts = allGather(mine.putInt(local[0]).put(contact).array());
        int[] lowestOnMachine = new int[parts.size()];
        for (int rank = 0; rank < parts.size(); rank++) {
            ByteBuffer theirs = ByteBuffer.wrap(parts.get(rank));
            lowestOnMachine[rank] = theirs.getInt();
            contacts.add(Contact.decode(theirs));
        }
        return machines(lowestOnMachine);
    }

    @Override
    Network connect(StatusFile status, Doorbells doorbells) throws IOException {
        return startNetwork(job, secret, contacts, status, doorbells);
    }

    private List<byte[]> allGather(byte[] part) throws RendezvousException {
        return Objects.requireNonNull(rendezvous).allGather(part);
    }

    @Override
    void abandon(String reason) {
        if (rendezvous != null) rendezvous.abandon(reason);
    }

    @Override
    public void close() {
        if (rendezvous != null) rendezvous.close();
        super.close();
    }
}
