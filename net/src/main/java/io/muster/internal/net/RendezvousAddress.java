package io.muster.internal.net;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Where rank 0 is to be found: one or more candidates, each a name or an address with a port. */
public final class RendezvousAddress {
    private static final Pattern CANDIDATE =
            Pattern.compile("(?:\\[([\\p{XDigit}:.]+(?:%[\\w.-]+)?)]|([\\w.-]+)):(\\d{1,5})");
    private static final Pattern LITERAL_OR_LOCALHOST = Pattern.compile("[\\d.]+|.*:.*|(?i)localhost.*");
    private static final int MAX_PORT = 65_535;

    private final List<InetSocketAddress> candidates;
    private final boolean acrossHosts;

    /** What the candidates stand for just now. Names may appear late, as a cluster starts its hosts. */
    record Resolved(List<InetSocketAddress> addresses, List<String> unknownNames, boolean isLoopback) {}

    private RendezvousAddress(List<InetSocketAddress> candidates, boolean acrossHosts) {
        this.candidates = candidates;
        this.acrossHosts = acrossHosts;
    }

    /** Reads {@code host:port}, or several with commas between them. */
    public static RendezvousAddress parse(String text) {
        List<InetSocketAddress> candidates = new ArrayList<>();
        for (String candidate : text.split(",", -1)) {
            Matcher parts = CANDIDATE.matcher(candidate.strip());
            int port = parts.matches() ? Integer.parseInt(parts.group(3)) : 0;
            if (port < 1 || port > MAX_PORT) {
                throw new IllegalArgumentException("The rendezvous address '%.100s".formatted(candidate.strip())
                        + "' is not host:port with a port from 1 to 65535. Write node1:24600, 10.0.0.1:24600 or"
                        + " [fd00::1]:24600, or several with commas between them.");
            }
            String host = parts.group(1) != null ? parts.group(1) : parts.group(2);
            candidates.add(InetSocketAddress.createUnresolved(host, port));
        }
        return new RendezvousAddress(List.copyOf(candidates), false);
    }

    /**
     * The same, for a job known to span hosts. Many systems map their own name to a loopback address, which then must
     * not keep rank 0 from listening for the others.
     */
    public RendezvousAddress acrossHosts() {
        boolean named = candidates.stream()
                .anyMatch(candidate ->
                        !LITERAL_OR_LOCALHOST.matcher(candidate.getHostString()).matches());
        return new RendezvousAddress(candidates, named);
    }

    Resolved resolve() {
        List<InetSocketAddress> addresses = new ArrayList<>();
        List<String> unknownNames = new ArrayList<>();
        for (InetSocketAddress candidate : candidates) {
            try {
                for (InetAddress address : InetAddress.getAllByName(candidate.getHostString())) {
                    addresses.add(new InetSocketAddress(address, candidate.getPort()));
                }
            } catch (UnknownHostException e) {
                unknownNames.add(SocketAddresses.format(candidate) + " (unknown host)");
            }
        }
        boolean loopback =
                addresses.stream().allMatch(address -> address.getAddress().isLoopbackAddress());
        return new Resolved(addresses.stream().distinct().toList(), unknownNames, loopback && !acrossHosts);
    }

    @Override
    public String toString() {
        return candidates.stream().map(SocketAddresses::format).collect(Collectors.joining(","));
    }
}
