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
 * One call to a rank that may be at any of several addresses. They are tried side by side, each a little after the one
 * before, but the proof goes to one at a time, so at most one connection is ever admitted.
 *
 * <p>An address that accepts and then says nothing is never given up, for that is how a stopped process looks. It does
 * not hold up the others.
 */
final class Dial {
    private static final long STAGGER_MILLIS = 250;
    private static final long FIRST_PAUSE_MILLIS = 10;
    private static final long LONGEST_PAUSE_MILLIS = 250;

    /** Tries that span a good 100 ms: if the peer has left, the news of why gets here first. */
    private static final int TRIES_WHEN_REFUSED = 5;

    /** A busy listener hangs up on callers that it has no room for. */
    private static final int TRIES_WHEN_HUNG_UP_ON = 20;

    private final Reactor reactor;
    private final Call call;
    private final Consumer<Wire> whenConnected;
    private final @Nullable Runnable whenFailed;
    private final List<Attempt> attempts = new ArrayList<>();

    record Call(Credentials self, Purpose purpose, int peer, Duration linkTimeout) {}

    private enum Stage {
        PAUSED,
        GREETING,
        CHALLENGED,
        PROVING,
        OVER
    }

    /** Without a handler for failure, every address is tried again and again until the dial is cancelled. */
    Dial(Reactor reactor, Call call, Consumer<Wire> whenConnected, @Nullable Runnable whenFailed) {
        this.reactor = reactor;
        this.call = call;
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
                .map(attempt -> Addresses.format(attempt.address) + " (" + attempt.outcome + ")")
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
        private @Nullable Wire current;
        private Runnable sendProof = () -> {};
        private int tries;
        private String outcome = "no answer";
        private boolean heardFromMuster;

        Attempt(InetSocketAddress address) {
            this.address = address;
        }

        private void connectAfter(long delayMillis) {
            stage = Stage.PAUSED;
            timer = reactor.after(delayMillis, this::connect);
        }

        private void connect() {
            tries++;
            stage = Stage.GREETING;
            long seconds = call.linkTimeout().toSeconds();
            timer = reactor.after(call.linkTimeout().toMillis(), () -> fail("no answer in " + seconds + " s", 1));
            try {
                Wire wire = Wire.register(reactor, SocketChannel.open(), call.linkTimeout());
                current = wire;
                wire.onEnd(ending -> fail(ending.toString(), TRIES_WHEN_REFUSED));
                wire.connect(address, () -> greet(wire));
            } catch (IOException | IllegalArgumentException e) { // The latter for IPv6 in a JVM without it.
                fail(e.getMessage() == null ? e.toString() : e.getMessage(), 1);
            }
        }

        private void greet(Wire wire) {
            if (timer != null) timer.cancel();
            if (!heardFromMuster) outcome = "accepts connections but says nothing";
            Handshake handshake = Handshake.calling(call.self(), call.purpose(), call.peer());
            wire.onEnd(ending -> fail(ending.toString(), ending.byPeer() ? TRIES_WHEN_HUNG_UP_ON : 1));
            wire.send(handshake.hello());
            wire.expect(Handshake.PREAMBLE_BYTES, preamble -> {
                int version = Handshake.versionIn(preamble);
                if (version < 0) {
                    fail("is not Muster", 1);
                } else if (version != Handshake.VERSION) {
                    refused(Handshake.describeVersion(version));
                } else {
                    wire.expect(Handshake.CHALLENGE_BYTES, challenge -> awaitTurn(wire, handshake, challenge));
                }
            });
        }

        private void awaitTurn(Wire wire, Handshake handshake, byte[] challenge) {
            Verdict verdict = handshake.takeChallenge(challenge);
            if (verdict != Verdict.WELCOME) {
                refused(verdict.meaning);
                return;
            }
            stage = Stage.CHALLENGED;
            sendProof = () -> {
                stage = Stage.PROVING;
                wire.send(handshake.proof());
                wire.expect(Handshake.ANSWER_BYTES, answer -> conclude(wire, handshake.takeAnswer(answer)));
            };
            proveToNext();
        }

        private void conclude(Wire wire, Verdict verdict) {
            if (verdict == Verdict.WELCOME) {
                current = null;
                cancel();
                wire.acknowledgeNow();
                whenConnected.accept(wire);
            } else if (verdict == Verdict.CROSSED) {
                // The peer's own call will replace this dial, unless the peer dies first.
                fail(verdict.meaning, Integer.MAX_VALUE);
            } else {
                refused(verdict.meaning);
            }
        }

        /** What Muster said stays on record: it tells more than a closed port after that listener has gone. */
        private void refused(String reason) {
            outcome = reason;
            heardFromMuster = true;
            fail(reason, 1);
        }

        private void fail(String reason, int allowedTries) {
            stop();
            if (!heardFromMuster) outcome = reason;
            if (whenFailed == null || tries < allowedTries) {
                long pause = FIRST_PAUSE_MILLIS << Math.min(tries - 1, Byte.SIZE);
                connectAfter(Math.min(pause, LONGEST_PAUSE_MILLIS));
            } else if (attempts.stream().allMatch(attempt -> attempt.stage == Stage.OVER)) {
                whenFailed.run();
            }
            proveToNext();
        }

        private void stop() {
            stage = Stage.OVER;
            if (timer != null) timer.cancel();
            if (current != null) current.close();
            current = null;
        }
    }
}
