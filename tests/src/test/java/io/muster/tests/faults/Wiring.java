package io.muster.tests.faults;

import io.muster.junit.Ranks;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;

/** The ways in which the ranks of one machine can be connected. */
enum Wiring {
    SHARED("transport=auto"),
    TCP("transport=tcp"),
    MIXED("num-cliques=2");

    final String setting;

    Wiring(String setting) {
        this.setting = setting;
    }

    Ranks ranks(int size) {
        return Ranks.of(size).with(setting);
    }

    static String unusedAddress() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
            return "127.0.0.1:" + socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
