package io.muster.tests.cluster;

import io.muster.Communicator;
import io.muster.Muster;
import io.muster.MusterException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Members of a group as threads of this JVM. Directories stand for machines. */
final class Threads {
    private Threads() {}

    /** One member for each letter, as in {@code "aab"}; those with the same letter get the same directory. */
    static List<Muster.Group> onMachines(String machines, Path parent) {
        String address = freeAddress();
        return IntStream.range(0, machines.length())
                .mapToObj(rank -> Muster.group("threads")
                        .rank(rank)
                        .size(machines.length())
                        .directory(directory(parent.resolve(machines.substring(rank, rank + 1))))
                        .rendezvous(address)
                        .secret("open sesame".getBytes(StandardCharsets.UTF_8)))
                .toList();
    }

    /** What each member's work returns, or the exception that ended it. */
    static List<String> run(List<Muster.Group> members, Function<Communicator, String> work) throws Exception {
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            List<Future<String>> futures = members.stream()
                    .map(member -> threads.submit(() -> outcome(member, work)))
                    .toList();
            List<String> outcomes = new ArrayList<>();
            for (Future<String> future : futures) outcomes.add(future.get(2, TimeUnit.MINUTES));
            return outcomes;
        } finally {
            threads.shutdownNow();
        }
    }

    private static String outcome(Muster.Group member, Function<Communicator, String> work) {
        try (Communicator world = member.join()) {
            return work.apply(world);
        } catch (MusterException | IllegalArgumentException e) {
            return e.toString();
        }
    }

    static String freeAddress() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return "127.0.0.1:" + socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Path directory(Path path) {
        try {
            return Files.createDirectories(path);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
