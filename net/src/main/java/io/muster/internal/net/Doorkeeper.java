package io.muster.internal.net;

import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Listens, and lets in only callers who prove that they are members. A caller costs a descriptor and a few bytes until
 * then, and both their number and their time are bounded. A member who is turned out early calls again.
 */
final class Doorkeeper {
    static final int MAX_WAITING = 128;

    private static final int ACCEPTS_PER_TURN = MAX_WAITING / 8;
    private static final long HANDSHAKE_MILLIS = 10_000;
    private static final long PAUSE_AFTER_ERROR_MILLIS = 100;

    private final Reactor reactor;
    private final Credentials self;
    private final Duration linkTimeout;
    private final List<SelectionKey> listeners = new ArrayList<>();
    private final Set<Caller> waiting = new LinkedHashSet<>();

    /** Decides about callers who have proved themselves. */
    interface Host {
        Verdict judge(Purpose purpose, int rank);

        void admit(Purpose purpose, int rank, Wire wire);

        /** Hears of a caller who speaks Muster but was refused, in case a member turns out to be missing. */
        default void refused(String description) {}
    }

    Doorkeeper(Reactor reactor, Credentials self, Duration linkTimeout) {
        this.reactor = reactor;
        this.self = self;
        this.linkTimeout = linkTimeout;
    }

    /** Takes over the listener. */
    void listen(Listener listener, Host host) throws IOException {
        listeners.add(reactor.register(listener.channel, SelectionKey.OP_ACCEPT, () -> accept(listener.channel, host)));
    }

    boolean isListening() {
        return !listeners.isEmpty();
    }

    void close() {
        listeners.forEach(key -> Reactor.closeQuietly(key.channel()));
        listeners.clear();
        List.copyOf(waiting).forEach(Caller::turnAway);
    }

    private void accept(ServerSocketChannel server, Host host) {
        try {
            for (int i = 0; i < ACCEPTS_PER_TURN; i++) {
                SocketChannel channel = server.accept();
                if (channel == null) return;
                if (waiting.size() == MAX_WAITING) makeRoom();
                new Caller(Wire.register(reactor, channel, linkTimeout), host).start();
            }
        } catch (IOException outOfDescriptors) {
            if (!waiting.isEmpty()) makeRoom();
            listeners.forEach(key -> key.interestOps(0));
            reactor.after(
                    PAUSE_AFTER_ERROR_MILLIS, () -> listeners.forEach(key -> key.interestOps(SelectionKey.OP_ACCEPT)));
        }
    }

    /** The oldest caller who has not even named this job goes first. */
    private void makeRoom() {
        waiting.stream()
                .filter(caller -> !caller.challenged)
                .findFirst()
                .orElse(waiting.iterator().next())
                .turnAway();
    }

    private final class Caller {
        private final Wire wire;
        private final Host host;
        private Reactor.@Nullable Timer timeout;
        private boolean challenged;

        Caller(Wire wire, Host host) {
            this.wire = wire;
            this.host = host;
        }

        private void start() {
            waiting.add(this);
            timeout = reactor.after(HANDSHAKE_MILLIS, this::turnAway);
            wire.onEnd(ending -> stopWaiting());
            wire.expect(Handshake.PREAMBLE_BYTES, this::checkVersion);
        }

        private void checkVersion(byte[] preamble) {
            int version = Handshake.versionIn(preamble);
            if (version == Handshake.VERSION) {
                wire.expect(Handshake.HELLO_BYTES, hello -> challenge(Handshake.called(self, hello)));
            } else if (version < 0) {
                turnAway();
            } else {
                refuse(Handshake.refusal(Verdict.OTHER_VERSION), Handshake.describeVersion(version));
            }
        }

        private void challenge(Handshake handshake) {
            Verdict verdict = handshake.checkAddressee();
            if (verdict != Verdict.WELCOME) {
                refuse(Handshake.refusal(verdict), verdict.meaning);
                return;
            }
            challenged = true;
            wire.send(handshake.newChallenge());
            wire.expect(Secret.SIGNATURE_BYTES, proof -> answer(handshake, proof));
        }

        private void answer(Handshake handshake, byte[] proof) {
            Purpose purpose = handshake.purpose();
            int rank = handshake.caller();
            if (purpose == null || !handshake.isProof(proof)) {
                String description = "claims rank " + rank + " but " + Verdict.WRONG_SECRET.meaning;
                refuse(handshake.answer(Verdict.WRONG_SECRET), description);
                return;
            }
            Verdict verdict = host.judge(purpose, rank);
            wire.send(handshake.answer(verdict));
            stopWaiting();
            if (verdict == Verdict.WELCOME) host.admit(purpose, rank, wire);
            else wire.close();
        }

        private void refuse(byte[] reply, String description) {
            host.refused("a caller at " + Addresses.remoteHost(wire) + " " + description);
            wire.send(reply);
            turnAway();
        }

        private void turnAway() {
            stopWaiting();
            wire.close();
        }

        private void stopWaiting() {
            if (timeout != null) timeout.cancel();
            waiting.remove(this);
        }
    }
}
