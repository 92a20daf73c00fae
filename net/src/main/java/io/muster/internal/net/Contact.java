package io.muster.internal.net;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Where a rank listens, the likeliest address first. */
public record Contact(List<InetSocketAddress> addresses) {
    private static final int MOST_BYTES_EACH = 1 + 16 + Character.BYTES;

    public byte[] encode() {
        ByteBuffer fields = ByteBuffer.allocate(addresses.size() * MOST_BYTES_EACH);
        for (InetSocketAddress address : addresses) {
            byte[] host = address.getAddress().getAddress();
            fields.put((byte) host.length).put(host).putChar((char) address.getPort());
        }
        byte[] bytes = new byte[fields.position()];
        fields.get(0, bytes);
        return bytes;
    }

    /** These hosts with another contact's port, as {@link RendezvousAddress#parse} reads them. */
    public String atPortOf(Contact other) {
        int port = other.addresses.get(0).getPort();
        return addresses.stream()
                .map(address -> SocketAddresses.format(new InetSocketAddress(address.getAddress(), port)))
                .map(candidate -> candidate.replaceFirst("%.*]", "]"))
                .collect(Collectors.joining(","));
    }

    /** Reads all that remains of the buffer. */
    public static Contact decode(ByteBuffer fields) {
        List<InetSocketAddress> addresses = new ArrayList<>();
        while (fields.hasRemaining()) {
            byte[] host = new byte[fields.get()];
            try {
                fields.get(host);
                addresses.add(new InetSocketAddress(InetAddress.getByAddress(host), fields.getChar()));
            } catch (UnknownHostException e) {
                throw new IllegalArgumentException("A contact holds an address of " + host.length + " bytes.", e);
            }
        }
        return new Contact(List.copyOf(addresses));
    }
}
