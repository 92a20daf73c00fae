package io.muster.internal.net;

import io.muster.internal.net.RendezvousException.Kind;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The rendezvous as every rank but 0 sees it. */
final class RendezvousGuest extends Rendezvous {
    /** How long past the deadline rank 0 may take to say who is missing. */
    private static final long LAST_WORD_NANOS = TimeUnit.SECONDS.toNanos(2);

    private static final long RESOLVE_AGAIN_MILLIS = 1000;

    private @Nullable Wire host;
    private @Nullable List<byte[]> parts;
    private @Nullable RendezvousException failure;
    private boolean loopback;

    RendezvousGuest(Terms terms) throws IOException {
        super(terms);
    }

    @Override
    void assemble() throws RendezvousException {
        Dial dial = newDial();
        while (true) {
            RendezvousAddress.Resolved resolved = terms.address().resolve();
            loopback = resolved.isLoopback();
            dial.add(resolved.addresses());
            if (await(() -> host != null, soon(RESOLVE_AGAIN_MILLIS))) break;
            if (isOverdue()) throw nobodyThere(dial, resolved);
        }
        awaitParts();
    }

    /** Enters as a second rank 0 if one answers in time, so that all learn of the clash. Returns if none does. */
    void challengeRival(long millis) throws RendezvousException {
        Dial dial = newDial();
        dial.add(terms.address().resolve().addresses());
        if (await(() -> host != null, soon(millis))) awaitParts();
    }

    private Dial newDial() {
        Dial.Call call = new Dial.Call(terms.self(), Purpose.RENDEZVOUS, 0, terms.linkTimeout());
        return new Dial(reactor, call, this::enter, null);
    }

    private RendezvousException nobodyThere(Dial dial, RendezvousAddress.Resolved resolved) {
        List<String> tried = new ArrayList<>(resolved.unknownNames());
        if (!dial.report().isEmpty()) tried.add(0, dial.report());
        return new RendezvousException(
                Kind.TIMEOUT,
                0,
                "rank " + terms.self().rank() + " did not find rank 0 at " + terms.address() + " " + withinTimeout()
                        + ". Tried " + String.join(", ", tried) + ". Check that rank 0 runs on that host, with the"
                        + " same group name and secret, and that no firewall blocks the port");
    }

    private void enter(Wire wire) {
        host = wire;
        wire.onEnd(ending -> fail(new RendezvousException(
                Kind.MEMBER_FAILED, 0, "rank 0 left before the group had formed (" + ending + ")")));
        wire.onMessage((type, body) -> {
            if (type == ALL_PARTS) parts = unpack(body);
            else fail(RendezvousException.decode(body));
        });
        wire.sendMessage(
                ENTER, ByteBuffer.allocate(Integer.BYTES).putInt(terms.size()).array());
    }

    private void fail(RendezvousException cause) {
        if (failure == null) failure = cause;
    }

    @Override
    public List<byte[]> allGather(byte[] part) throws RendezvousException {
        send(PART, part);
        return awaitParts();
    }

    private List<byte[]> awaitParts() throws RendezvousException {
        if (!await(this::isAnswered, deadline)) {
            send(OUT_OF_TIME, new byte[0]);
            if (!await(this::isAnswered, System.nanoTime() + LAST_WORD_NANOS)) {
                throw new RendezvousException(Kind.TIMEOUT, 0, "rank 0 came but did not answer " + withinTimeout());
            }
        }
        List<byte[]> received = parts;
        parts = null;
        if (received == null) throw Objects.requireNonNull(failure);
        return received;
    }

    private boolean isAnswered() {
        return parts != null || failure != null;
    }

    @Override
    void tellOthers(RendezvousException cause) {
        send(FAILED, cause.encode());
    }

    private void send(byte type, byte[] body) {
        if (host != null) host.sendMessage(type, body);
    }

    @Override
    boolean isLoopback() {
        return loopback;
    }

    @Override
    Optional<InetAddress> provenAddress() {
        return Optional.ofNullable(host).map(wire -> wire.channel().socket().getLocalAddress());
    }
}
