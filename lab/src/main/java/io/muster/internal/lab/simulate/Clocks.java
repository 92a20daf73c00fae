package io.muster.internal.lab.simulate;

import io.muster.internal.lab.model.BoardExchange;
import io.muster.internal.lab.model.Observer;
import io.muster.internal.lab.model.PostedTransfer;
import io.muster.internal.lab.model.Ranges;
import io.muster.internal.lab.model.SendCounts;
import io.muster.internal.os.Place;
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
            double latency, double overhead, double gap, double perByte, double[] outFree, double[] inFree) {
        /** A longer link through the same ports. */
        Link over(double longer, double slowerPerByte) {
            return new Link(longer, overhead, gap, slowerPerByte, outFree, inFree);
        }
    }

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
    private final Link acrossCaches;
    private final Link acrossNumaNodes;
    private final Link acrossSockets;
    private final Link between;
    private final SendCounts traffic;
    private final double[] now;

    Clocks(Topology topology, Costs costs, SendCounts traffic) {
        this.topology = topology;
        this.costs = costs;
        this.traffic = traffic;
        now = new double[topology.ranks()];
        inside = link(Cost.INSIDE_LATENCY, Cost.INSIDE_OVERHEAD, Cost.INSIDE_GAP, Cost.INSIDE_BYTE);
        acrossCaches = inside.over(costs.get(Cost.CACHE_LATENCY), costs.get(Cost.CACHE_BYTE));
        acrossNumaNodes = inside.over(costs.get(Cost.NUMA_LATENCY), costs.get(Cost.NUMA_BYTE));
        acrossSockets = inside.over(costs.get(Cost.SOCKET_LATENCY), costs.get(Cost.SOCKET_BYTE));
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

    private Link linkBetween(int rank, int peer) {
        if (topology.nodeOf(rank) != topology.nodeOf(peer)) {
            return between;
        }
        Place one = topology.placeOf(rank);
        Place other = topology.placeOf(peer);
        if (one.socket() != other.socket()) {
            return acrossSockets;
        }
        return one.numaNode() != other.numaNode()
                ? acrossNumaNodes
                : one.cache() != other.cache() ? acrossCaches : inside;
    }

    /** When the last rank ended. All began at 0. */
    double latest() {
        return Arrays.stream(now).max().orElseThrow();
    }

    @Override
    public void posted(PostedTransfer transfer) {
        traffic.posted(transfer);
        int rank = transfer.rank();
        Link link = linkBetween(rank, transfer.peer());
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

    /**
     * A writer copies its bytes in once. Its readers get the flag's line one after another. Those in its cache then
     * take the bytes at the same time, and those in other caches queue at its port.
     */
    @Override
    public void exchanged(BoardExchange exchange) {
        traffic.exchanged(exchange);
        Publication[] publications = new Publication[exchange.size()];
        for (int member = 0; member < exchange.size(); member++) {
            if (exchange.publishes(member)) {
                publications[member] = new Publication(exchange.rank(member), exchange.source(member));
            }
        }
        exchange.forEachPair((writer, reader) -> {
            int rank = exchange.rank(reader);
            Ranges source = exchange.source(writer, reader);
            if (writer != reader) {
                publications[writer].read(rank, source.bytes());
            } else if (!exchange.folds()
                    && source.start(0) != exchange.target(writer, reader).start(0)) {
                now[rank] += source.bytes() * costs.get(Cost.COPY_BYTE);
            }
            if (exchange.folds() && writer > 0) {
                now[rank] += source.bytes() * costs.get(Cost.REDUCE_BYTE);
            }
        });
    }

    /** What one rank has published in a board step. */
    private final class Publication {
        private final int writer;

        /** When the first bytes are there. Readers can follow the writer as it copies the rest. */
        private final double start;

        private int readers;

        Publication(int writer, Ranges data) {
            this.writer = writer;
            start = now[writer] + costs.get(Cost.FLAG) + pieces(data);
            now[writer] = start + data.bytes() * costs.get(Cost.COPY_BYTE);
        }

        void read(int reader, long bytes) {
            Link link = linkBetween(writer, reader);
            double duration = bytes * link.perByte;
            double first = start + readers++ * costs.get(Cost.READER);
            if (topology.placeOf(writer).cache() != topology.placeOf(reader).cache()) {
                first = Math.max(first, link.outFree[writer]);
                link.outFree[writer] = first + duration;
            }
            now[reader] = Math.max(first + link.latency, now[reader]) + duration + costs.get(Cost.FLAG);
        }
    }

    private double pieces(Ranges ranges) {
        return Math.max(0, ranges.count() - 1) * costs.get(Cost.PIECE);
    }
}
