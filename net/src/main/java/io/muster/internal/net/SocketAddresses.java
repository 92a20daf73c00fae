package io.muster.internal.net;

import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Finds and prints addresses, without ever asking a name server. */
final class SocketAddresses {
    private SocketAddresses() {}

    /** Those by which another host might reach this one, IPv4 first. */
    static List<InetAddress> ofThisHost() throws SocketException {
        List<InetAddress> found = new ArrayList<>();
        for (NetworkInterface device : Collections.list(NetworkInterface.getNetworkInterfaces())) {
            if (device.isUp()) found.addAll(Collections.list(device.getInetAddresses()));
        }
        found.removeIf(address -> address.isLoopbackAddress() || address.isLinkLocalAddress());
        found.sort(Comparator.comparing(address -> address instanceof Inet6Address));
        return found;
    }

    static String format(InetSocketAddress address) {
        String host = address.isUnresolved()
                ? address.getHostString()
                : address.getAddress().getHostAddress();
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + address.getPort();
    }

    static String remoteHost(SocketConnection socket) {
        InetAddress address = socket.channel().socket().getInetAddress();
        return address == null ? "an unknown address" : address.getHostAddress();
    }
}
