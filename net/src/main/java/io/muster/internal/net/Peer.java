package io.muster.internal.net;

import io.muster.internal.net.PeerState.Kind;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** The service thread's dealings with one other rank. Other threads read only {@link #state} and {@link #data}. */
final class Peer {
    /** On the watch line, last: the body is the failure notice, if there is one. */
    private static final byte GOODBYE = 1;

    private static final byte QUERY = 2;
    private static final byte STATUS = 3;
    private static final byte NOTICE = 4;

    /** How long the watch line gets to explain why the data connection ended. */
    private static final long EXPLANATION_MILLIS = 2000;

    private static final long RECHECK_MILLIS = 2;

    final DataConnection data;
    volatile PeerState state = PeerState.LIVE;

    private final Mesh mesh;
    private final Reactor reactor;
    private final int rank;
    private final List<InetSocketAddress> addresses;
    private final Line watch;
    private final Line talk;
    private final Line frames;
    private final List<CompletableFuture<byte[]>> askers = new ArrayList<>();
    private boolean queryOnItsWay;
    private boolean knowsNotice;
    private boolean wantsData;
    private boolean leaving;
    private boolean saidGoodbye;

    Peer(Mesh mesh, int rank, Contact contact, DataConnection data) {
        this.mesh = mesh;
        this.rank = rank;
        reactor = mesh.reactor;
        addresses = new ArrayList<>(contact.addresses());
        this.data = data;
        watch = newLine(mesh, Purpose.WATCH, rank);
        talk = newLine(mesh, Purpose.TALK, rank);
        frames = newLine(mesh, Purpose.DATA, rank);
    }

    private static Line newLine(Mesh mesh, Purpose purpose, int rank) {
        return new Line(mesh.reactor, new Dial.Call(mesh.terms.self(), purpose, rank, mesh.terms.linkTimeout()));
    }

    private void connect(Purpose purpose, Consumer<String> whenFailed) {
        line(purpose).open(addresses, wire -> adopt(purpose, wire), whenFailed);
    }

    /** Starts to use a connection, whichever side opened it. */
    void adopt(Purpose purpose, Wire wire) {
        line(purpose).adopt(wire);
        switch (purpose) {
            case WATCH -> watchConnected(wire);
            case TALK -> talkConnected(wire);
            default -> dataConnected(wire);
        }
    }

    Line line(Purpose purpose) {
        return purpose == Purpose.WATCH ? watch : purpose == Purpose.TALK ? talk : frames;
    }

    void watch() {
        if (state.isLive()) connect(Purpose.WATCH, this::unreachable);
    }

    private void watchConnected(Wire wire) {
        preferAddressOf(wire);
        wire.onMessage((type, notice) -> {
            learn(notice);
            end(PeerState.CLOSED);
        });
        wire.onEnd(ending -> end(
                ending.byPeer()
                        ? new PeerState(Kind.DEAD, "died: its connection ended without a goodbye")
                        : new PeerState(
                                Kind.UNREACHABLE,
                                "is cut off: the link to " + Addresses.remoteHost(wire) + " failed (" + ending + ")")));
        if (mesh.notice().length > 0) tell();
        if (wantsData) wantData();
    }

    private void preferAddressOf(Wire wire) {
        InetSocketAddress remote = (InetSocketAddress) wire.channel().socket().getRemoteSocketAddress();
        if (addresses.remove(remote)) addresses.add(0, remote);
    }

    /** Frames wait for the watch line, so that whoever gets any also learns how their sender ends. */
    void wantData() {
        wantsData = true;
        if (watch.wire() == null) {
            watch();
        } else if (state.isLive() && !leaving) {
            connect(Purpose.DATA, this::unreachable);
        }
    }

    private void dataConnected(Wire wire) {
        try {
            data.attach(wire.channel());
        } catch (IOException e) {
            end(new PeerState(Kind.UNREACHABLE, "could not be connected: " + e.getMessage()));
        }
    }

    void dataBroke(String how) {
        reactor.after(
                EXPLANATION_MILLIS, () -> end(new PeerState(Kind.UNREACHABLE, "is lost: its data connection " + how)));
    }

    void askStatus(CompletableFuture<byte[]> answer) {
        askers.add(answer);
        watch();
        speak();
    }

    /** Has the peer told of the failure notice. */
    void tell() {
        if (!knowsNotice) speak();
    }

    boolean isConnected() {
        return watch.wire() != null || talk.wire() != null;
    }

    private void speak() {
        Wire wire = talk.wire();
        if (!state.isLive()) {
            failAskers();
        } else if (wire == null) {
            connect(Purpose.TALK, this::cannotTalk);
        } else {
            if (!knowsNotice && mesh.notice().length > 0) {
                wire.sendMessage(NOTICE, mesh.notice());
                knowsNotice = true;
            }
            if (!queryOnItsWay && !askers.isEmpty()) {
                wire.sendMessage(QUERY, new byte[0]);
                queryOnItsWay = true;
            }
        }
    }

    private void talkConnected(Wire wire) {
        wire.onMessage((type, body) -> {
            switch (type) {
                case QUERY -> wire.sendMessage(STATUS, mesh.ownStatus());
                case STATUS -> answerAskers(body);
                default -> learn(body);
            }
        });
        wire.onEnd(ending -> failAskers());
        speak();
    }

    private void learn(byte[] notice) {
        if (notice.length == 0) return;
        knowsNotice = true;
        mesh.learn(notice);
    }

    private void answerAskers(byte[] status) {
        queryOnItsWay = false;
        askers.forEach(asker -> asker.complete(status));
        askers.clear();
    }

    private void failAskers() {
        askers.forEach(asker -> asker.cancel(false));
        askers.clear();
    }

    /** A peer on the watch line will be judged there. */
    private void cannotTalk(String tried) {
        failAskers();
        if (watch.wire() == null) unreachable(tried);
    }

    private void unreachable(String tried) {
        end(new PeerState(Kind.UNREACHABLE, "has left or cannot be reached; tried " + tried));
    }

    private void end(PeerState last) {
        if (!state.isLive()) return;
        state = last;
        failAskers();
        watch.stopDialing();
        talk.stopDialing();
        data.stopSending();
        collectLastFrames(
                last.kind() == Kind.UNREACHABLE ? 0 : mesh.terms.linkTimeout().toMillis());
        mesh.peerEnded(rank, last);
    }

    /** A peer that says goodbye waits for the watch line to close, which tells it that its frames are safe here. */
    private void collectLastFrames(long patienceMillis) {
        boolean complete = data.rescue() && !frames.isCommitted();
        if (complete || patienceMillis <= 0) {
            frames.close();
            data.finish();
            watch.close();
        } else {
            reactor.after(RECHECK_MILLIS, () -> collectLastFrames(patienceMillis - RECHECK_MILLIS));
        }
    }

    /** Takes the next step of leaving. Returns true once the peer has all that it needs from this rank. */
    boolean leave() {
        leaving = true;
        if (!state.isLive()) return true;
        if (!frames.isCommitted()) frames.stopDialing();
        if (watch.isDialing() || frames.isDialing() || !data.flush()) return false;
        data.stopSending();
        Wire wire = watch.wire();
        if (wire == null) return !talk.isDialing();
        if (!saidGoodbye) wire.sendMessage(GOODBYE, mesh.notice());
        saidGoodbye = true;
        return !data.isConnected();
    }

    /** Ends all dealings, whether or not {@link #leave} has finished. */
    void release(PeerState last) {
        Wire wire = watch.wire();
        if (wire != null && leaving && !saidGoodbye) wire.sendMessage(GOODBYE, mesh.notice());
        if (state.isLive()) state = last;
        failAskers();
        // Unread input would turn the close into a reset, which drops what the kernel has yet to send.
        data.rescue();
        data.release();
    }
}
