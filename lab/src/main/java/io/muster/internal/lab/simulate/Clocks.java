package io.muster.internal.lab.simulate;

import io.muster.internal.lab.model.BoardExchange;
import io.muster.internal.lab.model.Observer;
import io.muster.internal.lab.model.PostedTransfer;
import io.muster.internal.lab.model.Ranges;
import io.muster.internal.lab.model.SendCounts;
import io.muster.internal.plan.Topology;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * Each rank's time under the LogGP model. A message costs its sender o, leaves at G a byte, travels for L and costs
 * its receiver o. A rank has one port each way for its node and one for the network; a port rests for g between
 * messages.
 */
final class Clocks implements Observer {
    /** The costs of one kind of link, and when each rank's ports for it are next free. */
    private record Link(
            double latency, double overhead, double gap, double perByte, double[] outFree, double[] inFree) {}

    /**
     * A transfer's times. For a receive, {@code first} is when it was posted, until its send is known.
     *
     * @param first when the first byte leaves, or can arrive
     * @param duration from there to the last byte
     */
    private record Flight(Link link, double first, double duration) {}

    private static final Comparator<PostedTransfer> BY_TIME =
            Comparator.comparingDouble(transfer -> transfer.recall(Flight.class).first);

    private final Topology topology;
    private final Costs costs;
    private final Link inside;
    private final Link between;
    private final SendCounts traffic;
    private final double[] now;

    Clocks(Topology topology, Costs costs, SendCounts traffic) {
        this.topology = topology;
        this.costs = costs;
        this.traffic = traffic;
        now = new double[topology.ranks()];
        inside = link(Cost.INSIDE_LATENCY, Cost.INSIDE_OVERHEAD, Cost.INSIDE_GAP, Cost.INSIDE_BYTE);
        between = link(Cost.BETWEEN_LATENCY, Cost.BETWEEN_OVERHEAD, Cost.BETWEEN_GAP, Cost.BETWEEN_BYTE);
    }

    private Link link(Cost latency, Cost overhead, Cost gap, Cost perByte) {
        return new Link(
                costs.get(latency),
                costs.get(overhead),
                costs.get(gap),
                costs.get(perByte),
                new double[now.length],
                new double[now.length]);
    }

    /** When the last rank ended. All began at 0. */
    double latest() {
        return Arrays.stream(now).max().orElseThrow();
    }

    @Override
    public void posted(PostedTransfer transfer) {
        traffic.posted(transfer);
        int rank = transfer.rank();
        Link link = topology.nodeOf(rank) == topology.nodeOf(transfer.peer()) ? inside : between;
        transfer.remember(transfer.isSend() ? send(rank, link, transfer.ranges()) : new Flight(link, now[rank], 0));
    }

    private Flight send(int rank, Link link, Ranges data) {
        now[rank] += link.overhead + pieces(data);
        Flight flight = new Flight(link, Math.max(now[rank], link.outFree[rank]), data.bytes() * link.perByte);
        link.outFree[rank] = flight.first + flight.duration + link.gap;
        return flight;
    }

    @Override
    public void matched(PostedTransfer send, PostedTransfer receive) {
        Flight sent = send.recall(Flight.class);
        double first = Math.max(sent.first + sent.link.latency, receive.recall(Flight.class).first);
        receive.remember(new Flight(sent.link, first, sent.duration));
    }

    @Override
    public void awaited(int rank, List<PostedTransfer> transfers) {
        List<PostedTransfer> inOrder = new ArrayList<>(transfers);
        inOrder.sort(BY_TIME);
        double lastSent = 0;
        for (PostedTransfer transfer : inOrder) {
            Flight flight = transfer.recall(Flight.class);
            if (transfer.isSend()) {
                lastSent = Math.max(lastSent, flight.first + flight.duration);
            } else {
                receive(rank, flight);
                now[rank] += pieces(transfer.ranges());
            }
        }
        now[rank] = Math.max(now[rank], lastSent);
    }

    private void receive(int rank, Flight flight) {
        Link link = flight.link;
        double end = Math.max(flight.first, link.inFree[rank]) + flight.duration;
        link.inFree[rank] = end + link.gap;
        now[rank] = Math.max(now[rank], end) + link.overhead;
    }

    @Override
    public void copied(int rank, Ranges from, Ranges to) {
        now[rank] += from.bytes() * costs.get(Cost.COPY_BYTE) + Math.max(pieces(from), pieces(to));
    }

    @Override
    public void reduced(int rank, Ranges left, Ranges right, Ranges target) {
        now[rank] += target.bytes() * costs.get(Cost.REDUCE_BYTE) + Math.max(pieces(left), pieces(right));
    }

    /** A writer pays for one message, however many read it. A reader pays for one from each other writer. */
    @Override
    public void exchanged(BoardExchange exchange) {
        traffic.exchanged(exchange);
        double[] published = new double[exchange.size()];
        double[] written = new double[exchange.size()];
        for (int member = 0; member < exchange.size(); member++) {
            if (exchange.writes(member) && exchange.size() > 1) {
                Flight flight = send(exchange.rank(member), inside, exchange.source(member));
                published[member] = flight.first + inside.latency;
                written[member] = flight.first + flight.duration;
            }
        }
        exchange.forEachPair((writer, reader) -> {
            int rank = exchange.rank(reader);
            Ranges source = exchange.source(writer, reader);
            if (writer != reader) {
                receive(
                        rank,
                        new Flight(inside, Math.max(published[writer], now[rank]), source.bytes() * inside.perByte));
            } else if (!exchange.folds()
                    && source.start(0) != exchange.target(writer, reader).start(0)) {
                now[rank] += source.bytes() * costs.get(Cost.COPY_BYTE);
            }
            if (exchange.folds() && writer > 0) {
                now[rank] += source.bytes() * costs.get(Cost.REDUCE_BYTE);
            }
        });
        for (int member = 0; member < exchange.size(); member++) {
            now[exchange.rank(member)] = Math.max(now[exchange.rank(member)], written[member]);
        }
    }

    private double pieces(Ranges ranges) {
        return Math.max(0, ranges.count() - 1) * costs.get(Cost.PIECE);
    }
}
