package io.muster.internal.net;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Connects to a rank that may be at any of several addresses. They are tried side by side, each a little after the one
 * before, but the proof goes to one at a time, so at most one connection is ever admitted.
 *
 * <p>An address that accepts and then says nothing is never given up, for that is how a stopped process looks. It does
 * not hold up the others.
 */
final class Connector {
    private static final long STAGGER_MILLIS = 250;
    private static final long FIRST_PAUSE_MILLIS = 10;
    private static final long LONGEST_PAUSE_MILLIS = 250;

    /** Tries that span a good 100 ms: if the peer has left, the news of why gets here first. */
    private static final int TRIES_WHEN_REFUSED = 5;

    /** A busy listener closes connections that it has no room for. */
    private static final int TRIES_WHEN_CLOSED = 20;

    private final Reactor reactor;
    private final Target target;
    private final Consumer<SocketConnection> whenConnected;
    private final @Nullable Runnable whenFailed;
    private final List<Attempt> attempts = new ArrayList<>();

    record Target(Credentials self, ConnectionType connectionType, int peer, Duration linkTimeout) {}

    private enum Stage {
        PAUSED,
        CONNECTING,
        CHALLENGED,
        PROVING,
        ENDED
    }

    /** Without a handler for failure, every address is tried again and again until the connector is cancelled. */
    Connector(Reactor reactor, Target target, Consumer<SocketConnection> whenConnected, @Nullable Runnable whenFailed) {
        this.reactor = reactor;
        this.target = target;
        this.whenConnected = whenConnected;
        this.whenFailed = whenFailed;
    }

    void add(List<InetSocketAddress> addresses) {
        long delay = 0;
        for (InetSocketAddress address : addresses) {
            if (attempts.stream().anyMatch(known -> known.address.equals(address))) continue;
            Attempt attempt = new Attempt(address);
            attempts.add(attempt);
            attempt.connectAfter(delay);
            delay += STAGGER_MILLIS;
        }
    }

    /** Whether the proof is sent, so that the peer may already count this connection as made. */
    boolean isCommitted() {
        return attempts.stream().anyMatch(attempt -> attempt.stage == Stage.PROVING);
    }

    void cancel() {
        attempts.forEach(Attempt::stop);
    }

    /** Each address with what came of it. */
    String report() {
        return attempts.stream()
                .map(attempt -> SocketAddresses.format(attempt.address) + " (" + attempt.outcome + ")")
                .collect(Collectors.joining(", "));
    }

    private void proveToNext() {
        if (isCommitted()) return;
        attempts.stream()
                .filter(attempt -> attempt.stage == Stage.CHALLENGED)
                .findFirst()
                .ifPresent(attempt -> attempt.sendProof.run());
    }

    private final class Attempt {
        private final InetSocketAddress address;
        private Stage stage = Stage.PAUSED;
        private Reactor.@Nullable Timer timer;
        private @Nullable SocketConnection current;
        private Runnable sendProof = () -> {};
        private int tries;
        private String outcome = "no answer";
        private boolean refusedByMuster;

        Attempt(InetSocketAddress address) {
            this.address = address;
        }

        private void connectAfter(long delayMillis) {
            stage = Stage.PAUSED;
            timer = reactor.after(delayMillis, this::connect);
        }

        private void connect() {
            tries++;
            stage = Stage.CONNECTING;
            long seconds = target.linkTimeout().toSeconds();
            timer = reactor.after(target.linkTimeout().toMillis(), () -> fail("no answer in " + seconds + " s", 1));
            try {
                SocketConnection socket =
                        SocketConnection.register(reactor, SocketChannel.open(), target.linkTimeout());
                current = socket;
                socket.onEnd(reason -> fail(reason.toString(), TRIES_WHEN_REFUSED));
                socket.connect(address, () -> sendHello(socket));
            } catch (IOException | IllegalArgumentException e) { // The latter for IPv6 in a JVM without it.
                fail(e.getMessage() == null ? e.toString() : e.getMessage(), 1);
            }
        }

        private void sendHello(SocketConnection socket) {
            if (timer != null) timer.cancel();
            if (!refusedByMuster) outcome = "accepts connections but says nothing";
            Handshake handshake = Handshake.forClient(target.self(), target.connectionType(), target.peer());
            socket.onEnd(reason -> fail(reason.toString(), reason.byPeer() ? TRIES_WHEN_CLOSED : 1));
            socket.send(handshake.hello());
            socket.expect(Handshake.PREAMBLE_BYTES, preamble -> {
                int version = Handshake.versionIn(preamble);
                if (version < 0) {
                    fail("is not Muster", 1);
                } else if (version != Handshake.VERSION) {
                    refused(Handshake.describeVersion(version));
                } else {
                    socket.expect(
                            Handshake.CHALLENGE_BYTES, challenge -> handleChallenge(socket, handshake, challenge));
                }
            });
        }

        private void handleChallenge(SocketConnection socket, Handshake handshake, byte[] challenge) {
            HandshakeStatus status = handshake.takeChallenge(challenge);
            if (status != HandshakeStatus.ACCEPTED) {
                refused(status.meaning);
                return;
            }
            stage = Stage.CHALLENGED;
            sendProof = () -> {
                stage = Stage.PROVING;
                socket.send(handshake.proof());
                socket.expect(Handshake.ANSWER_BYTES, answer -> handleAnswer(socket, handshake.takeAnswer(answer)));
            };
            proveToNext();
        }

        private void handleAnswer(SocketConnection socket, HandshakeStatus status) {
            if (status == HandshakeStatus.ACCEPTED) {
                current = null;
                cancel();
                socket.acknowledgeNow();
                whenConnected.accept(socket);
            } else if (status == HandshakeStatus.SIMULTANEOUS_OPEN) {
                // The peer's own connection will replace this connector, unless the peer dies first.
                fail(status.meaning, Integer.MAX_VALUE);
            } else {
                refused(status.meaning);
            }
        }

        /** A refusal is kept as the outcome, because it tells more than the closed port that a later try may find. */
        private void refused(String reason) {
            outcome = reason;
            refusedByMuster = true;
            fail(reason, 1);
        }

        private void fail(String reason, int allowedTries) {
            stop();
            if (!refusedByMuster) outcome = reason;
            if (whenFailed == null || tries < allowedTries) {
                long pause = FIRST_PAUSE_MILLIS << Math.min(tries - 1, Byte.SIZE);
                connectAfter(Math.min(pause, LONGEST_PAUSE_MILLIS));
            } else if (attempts.stream().allMatch(attempt -> attempt.stage == Stage.ENDED)) {
                whenFailed.run();
            }
            proveToNext();
        }

        private void stop() {
            stage = Stage.ENDED;
            if (timer != null) timer.cancel();
            if (current != null) current.close();
            current = null;
        }
    }
}
