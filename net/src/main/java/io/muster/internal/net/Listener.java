package io.muster.internal.net;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** An open port. Clients wait in the kernel's queue until a {@link Mesh} takes it over. */
public final class Listener implements AutoCloseable {
    private static final int BACKLOG = 4096;
    private static final int MOST_ADDRESSES = 16;

    final ServerSocketChannel channel = ServerSocketChannel.open();

    private final List<InetAddress> advertised;

    private Listener(InetSocketAddress place, List<InetAddress> advertised) throws IOException {
        this.advertised = advertised;
        try {
            channel.setOption(StandardSocketOptions.SO_REUSEADDR, true).bind(place, BACKLOG);
        } catch (IOException e) {
            close();
            throw e;
        } catch (UnsupportedAddressTypeException e) {
            close();
            throw new IOException("this JVM has no IPv6", e);
        }
    }

    static Listener at(InetSocketAddress place) throws IOException {
        return new Listener(place, List.of(place.getAddress()));
    }

    /** A free port that only this host can reach. */
    public static Listener onLoopback() throws IOException {
        return at(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    }

    /** A free port on all addresses of this host, of which the given one is advertised first. */
    static Listener onAllAddresses(Optional<InetAddress> likeliest) throws IOException {
        List<InetAddress> hosts = Stream.concat(likeliest.stream(), SocketAddresses.ofThisHost().stream())
                .filter(host -> !host.isLoopbackAddress())
                .distinct()
                .limit(MOST_ADDRESSES)
                .toList();
        return hosts.isEmpty() ? onLoopback() : new Listener(new InetSocketAddress(0), hosts);
    }

    public Contact contact() {
        int port = channel.socket().getLocalPort();
        return new Contact(advertised.stream()
                .map(host -> new InetSocketAddress(host, port))
                .toList());
    }

    @Override
    public void close() {
        Reactor.closeQuietly(channel);
    }
}
