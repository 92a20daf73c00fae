package io.muster;

import io.muster.internal.engine.MessageOperation;
import io.muster.internal.engine.Team;
import java.lang.ref.Reference;
import java.util.Optional;

/** One send and one receive at a time: their checks, their start, and the blocking calls made of them. */
final class Mail {
    /** After a longer message, no reference to the caller's array is kept. Shorter ones cannot spare the time. */
    private static final long FORGET_FROM_BYTES = 16 << 10;

    final MessageOperation outgoing;
    final MessageOperation incoming;

    private final Team team;

    /** Reused while it stays true, so that a steady stream of receives allocates nothing. */
    private Status status = new Status(0, 0, 0);

    Mail(Team team) {
        this.team = team;
        outgoing = new MessageOperation(team);
        incoming = new MessageOperation(team);
    }

    void send(Span data, int destination, int tag, boolean synchronous) {
        checkSend(data, destination, tag);
        startSend(data, destination, tag, synchronous);
        await(outgoing, data);
    }

    Status receive(Span data, int source, int tag) {
        checkReceive(data, source, tag);
        startReceive(data, source, tag);
        await(incoming, data);
        return received(data);
    }

    Status sendrecv(Span input, int destination, int sendTag, Span output, int source, int receiveTag) {
        checkBoth(input, destination, sendTag, output, source, receiveTag);
        startBoth(input, destination, sendTag, output, source, receiveTag);
        await(outgoing, input);
        await(incoming, output);
        return received(output);
    }

    Optional<Status> probe(int source, int tag, boolean waits) {
        checkReceive(Span.EMPTY, source, tag);
        try {
            return incoming.probe(source, tag, waits) ? Optional.of(status()) : Optional.empty();
        } catch (RuntimeException e) {
            throw Exceptions.translate(e, team);
        }
    }

    void checkSend(Span data, int destination, int tag) {
        Checks.usable("data", data, false);
        Checks.rank("destination", destination, team.size());
        Checks.tag(tag);
    }

    void checkReceive(Span data, int source, int tag) {
        Checks.usable("data", data, true);
        if (source != Communicator.ANY_SOURCE) {
            Checks.rank("source", source, team.size());
        }
        if (tag != Communicator.ANY_TAG) {
            Checks.tag(tag);
        }
    }

    void checkBoth(Span input, int destination, int sendTag, Span output, int source, int receiveTag) {
        checkSend(input, destination, sendTag);
        checkReceive(output, source, receiveTag);
        if (!Overlaps.apart(input, output)) {
            throw new IllegalArgumentException("the input and the output of a sendrecv overlap. Copy the input first.");
        }
    }

    void startSend(Span data, int destination, int tag, boolean synchronous) {
        team.session().checkNotInside();
        outgoing.data().clear().add(data.base, data.address, data.bytes);
        try {
            outgoing.send(destination, tag, data.type.element, synchronous);
        } catch (RuntimeException e) {
            throw Exceptions.translate(e, team);
        }
    }

    void startBoth(Span input, int destination, int sendTag, Span output, int source, int receiveTag) {
        startReceive(output, source, receiveTag);
        try {
            startSend(input, destination, sendTag, false);
        } catch (RuntimeException e) {
            // The caller gets its span back, so the receive must never write to it.
            team.session().abort("it could start only half of a sendrecv: " + e.getMessage());
            throw e;
        }
    }

    void startReceive(Span data, int source, int tag) {
        team.session().checkNotInside();
        incoming.data().clear().add(data.base, data.address, data.bytes);
        try {
            incoming.receive(source, tag);
        } catch (RuntimeException e) {
            throw Exceptions.translate(e, team);
        }
    }

    /** Describes the message that has arrived in the span, if it suits that. */
    Status received(Span data) {
        boolean sameType = incoming.element() == data.type.element
                || incoming.element() == Type.BYTE.element
                || data.type == Type.BYTE;
        if (incoming.bytes() > data.bytes || (!sameType && incoming.bytes() > 0)) {
            throw new MismatchException("rank " + incoming.source() + " sent " + incoming.bytes() + " bytes of "
                    + incoming.element() + " with tag " + incoming.tag() + ", but rank " + team.rank()
                    + " received them into " + data + ", or " + data.bytes + " bytes."
                    + " Give a span of that type with enough room; probe tells the size.");
        }
        return status();
    }

    private Status status() {
        if (status.source() != incoming.source()
                || status.tag() != incoming.tag()
                || status.bytes() != incoming.bytes()) {
            status = new Status(incoming.source(), incoming.tag(), incoming.bytes());
        }
        return status;
    }

    private void await(MessageOperation message, Span data) {
        try {
            team.session().await(message);
        } catch (RuntimeException e) {
            throw Exceptions.translate(e, team);
        } finally {
            Reference.reachabilityFence(data);
        }
        if (data.bytes >= FORGET_FROM_BYTES) {
            message.data().forget();
        }
    }
}
