package io.muster.tests.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** A rank that does not join, and plays the part that its first argument names. */
final class Actor {
    static final int LINES = 300;

    private static final int RANK = Integer.parseInt(System.getenv().getOrDefault("MUSTER_RANK", "-1"));

    private Actor() {}

    public static void main(String[] args) throws IOException {
        switch (args[0]) {
            case "chatter" -> chatter();
            case "input" ->
                System.out.println(
                        RANK + " read " + digest(System.in.readAllBytes()) + (args.length > 1 ? " " + args[1] : ""));
            case "cpus" -> System.out.println(cpus("thread-self") + " " + cpus("self"));
            case "flood" -> {
                while (true) System.out.println("flood");
            }
            case "wait" -> waitForEver();
            case "stubborn" -> {
                Runtime.getRuntime().addShutdownHook(new Thread(Actor::park));
                waitForEver();
            }
            case "exit" -> {
                if (RANK == Integer.parseInt(args[1])) System.exit(3);
                waitForEver();
            }
            case "child" -> {
                System.out.println(
                        new ProcessBuilder("sleep", "600").inheritIO().start().pid());
                System.out.print("unfinished");
                System.in.read();
            }
            default -> throw new IllegalArgumentException(args[0]);
        }
    }

    static String digest(byte[] bytes) {
        return bytes.length + " bytes, hash " + Arrays.hashCode(bytes);
    }

    static String line(int rank, int number) {
        return rank + " " + number + " " + "żółć✓".repeat(number == 100 ? 200_000 : number);
    }

    /** Writes each line in two parts, cut inside a character, and the last without a newline. */
    private static void chatter() {
        for (int number = 0; number < LINES; number++) {
            byte[] bytes = (line(RANK, number) + (number < LINES - 1 ? "\n" : "")).getBytes(UTF_8);
            for (var stream : List.of(System.out, System.err)) {
                stream.write(bytes, 0, bytes.length - 2);
                stream.flush();
                Thread.yield();
                stream.write(bytes, bytes.length - 2, 2);
                stream.flush();
            }
        }
    }

    static String cpus(String of) throws IOException {
        return Files.readString(Path.of("/proc", of, "status"))
                .replaceAll("(?s).*Cpus_allowed_list:\\s*(\\S+).*", "$1");
    }

    private static void waitForEver() {
        System.out.println("ready");
        park();
    }

    static void park() {
        while (true) LockSupport.park();
    }
}
