package io.muster.mpi.internal;

import io.muster.Communicator;
import io.muster.Muster;
import io.muster.internal.health.LostRanks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;

/** What exists once in a process, between its start and its end as a rank. */
public final class MpiProcess {
    public final Communicator world = Muster.join();
    public final Thread mainThread = Thread.currentThread();
    public final BufferedSends bufferedSends = new BufferedSends();

    public int[] worldRanks() {
        return IntStream.range(0, world.size()).toArray();
    }

    /** Ends the whole job, also one that would keep going. */
    public void abort(int code) {
        System.out.flush();
        LostRanks.noteAbort(statusOf(code) & 0xFF);
        fail("abort(" + code + ") was called", code);
    }

    /** Fails the group first, so that the launcher knows this rank as the cause, and ends the process. */
    public void fail(String reason, int code) {
        world.abort(reason);
        System.exit(statusOf(code));
    }

    /** Only the lowest byte of a status counts, and 0 would pass for success. */
    public static int statusOf(int code) {
        return (code & 0xFF) == 0 ? 1 : code;
    }

    public static String hostName() throws IOException {
        // Unlike InetAddress, this needs no name service.
        return Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
    }
}
