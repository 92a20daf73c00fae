package io.muster.internal.net;

import java.net.InetSocketAddress;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The one connection of a purpose between this rank and a peer, whichever of them calls.
 *
 * <p>When both call at once, a call that has not sent its proof gives way. If both have, the lower rank's call wins.
 * Each side can tell this by itself, and a rank whose own call is stuck never refuses one that works.
 */
final class Line {
    private final Reactor reactor;
    private final Dial.Call call;
    private @Nullable Dial dial;
    private @Nullable Wire wire;

    Line(Reactor reactor, Dial.Call call) {
        this.reactor = reactor;
        this.call = call;
    }

    /** The connection, unless it has not been made or has ended. */
    @Nullable
    Wire wire() {
        return wire != null && wire.isOpen() ? wire : null;
    }

    boolean isDialing() {
        return dial != null;
    }

    /** Whether the peer may already be using a connection that is not complete here. */
    boolean isCommitted() {
        return dial != null && dial.isCommitted();
    }

    /** Calls the peer, unless a connection is or was there, or is under way. The caller must {@link #adopt} the result. */
    void open(List<InetSocketAddress> addresses, Consumer<Wire> whenConnected, Consumer<String> whenFailed) {
        if (wire != null || dial != null) return;
        dial = new Dial(reactor, call, whenConnected, () -> fail(whenFailed));
        dial.add(addresses);
    }

    Verdict judgeCall() {
        boolean mineWins = isCommitted() && call.self().rank() < call.peer();
        return wire != null || mineWins ? Verdict.CROSSED : Verdict.WELCOME;
    }

    void adopt(Wire made) {
        stopDialing();
        wire = made;
        made.onEnd(ending -> {});
    }

    private void fail(Consumer<String> whenFailed) {
        String tried = dial == null ? "" : dial.report();
        dial = null;
        whenFailed.accept(tried);
    }

    void stopDialing() {
        if (dial != null) dial.cancel();
        dial = null;
    }

    void close() {
        stopDialing();
        if (wire != null) wire.close();
    }
}
