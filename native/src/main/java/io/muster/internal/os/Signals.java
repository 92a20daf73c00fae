package io.muster.internal.os;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** Signals to other processes. */
public final class Signals {
    public static final int SIGUSR1 = 10;

    private static final String CAUGHT = "SigCgt:";

    private Signals() {}

    /** Sends a signal if the process has a handler for it, since it would die otherwise. */
    public static void sendIfHandled(long process, int signal) {
        try {
            for (String line : Files.readAllLines(Path.of("/proc/" + process, "status"), StandardCharsets.ISO_8859_1)) {
                if (line.startsWith(CAUGHT)
                        && new BigInteger(line.substring(CAUGHT.length()).strip(), 16).testBit(signal - 1)) {
                    Libc.kill((int) process, signal);
                }
            }
        } catch (IOException ignored) {
            // The process has ended.
        }
    }
}
