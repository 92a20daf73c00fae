package io.muster.internal.launcher.hosts;

import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.Socket;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The names and addresses of the machine that this JVM runs on. */
public final class LocalAddresses {
    private static final String OCTET = "(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
    private static final Pattern IPV4 = Pattern.compile(OCTET + "(\\." + OCTET + "){3}");

    private LocalAddresses() {}

    static boolean isIpv4(String name) {
        return IPV4.matcher(name).matches();
    }

    /** A name is looked up only if it resembles this machine's: others may be aliases that only ssh knows. */
    static boolean isThisMachine(String name) throws IOException {
        if (name.equalsIgnoreCase("localhost")) return true;
        String own = Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
        if (name.equalsIgnoreCase(own)) return true;
        if (!isIpv4(name) && !name.contains(":") && !firstLabel(name).equalsIgnoreCase(firstLabel(own))) return false;
        for (InetAddress address : resolve(name)) {
            if (address.isLoopbackAddress() || NetworkInterface.getByInetAddress(address) != null) return true;
        }
        return false;
    }

    /**
     * Returns {@code address:port,...} for a port that is free now and each address at which other hosts may reach it.
     * The addresses of the name that the user gave come first, since a name often stands for one network.
     */
    public static String rendezvous(String name) throws IOException {
        List<InetAddress> addresses = new ArrayList<>();
        for (NetworkInterface device : Collections.list(NetworkInterface.getNetworkInterfaces())) {
            if (device.isUp()) addresses.addAll(Collections.list(device.getInetAddresses()));
        }
        addresses.removeIf(address -> address.isLoopbackAddress() || address.isLinkLocalAddress());
        if (addresses.isEmpty()) addresses.add(InetAddress.getLoopbackAddress());
        List<InetAddress> named = resolve(name);
        addresses.sort(Comparator.comparing((InetAddress address) -> !named.contains(address))
                .thenComparing(address -> address instanceof Inet6Address));
        int port = freePort();
        return addresses.stream().map(address -> literal(address) + ":" + port).collect(Collectors.joining(","));
    }

    private static int freePort() throws IOException {
        try (Socket probe = new Socket()) {
            probe.bind(new InetSocketAddress(0));
            return probe.getLocalPort();
        }
    }

    private static String literal(InetAddress address) {
        String text = address.getHostAddress().split("%")[0];
        return address instanceof Inet6Address ? "[" + text + "]" : text;
    }

    private static List<InetAddress> resolve(String name) {
        try {
            return List.of(InetAddress.getAllByName(name));
        } catch (UnknownHostException e) {
            return List.of();
        }
    }

    private static String firstLabel(String name) {
        return name.split("\\.", 2)[0];
    }
}
