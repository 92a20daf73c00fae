package io.muster.tests.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.muster.tests.support.Command;
import io.muster.tests.support.Running;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A test's hold on an {@link Embedded} JVM. */
final class Worker implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    private final Running process =
            Command.java(Embedded.class).deadline(Duration.ofDays(1)).start();
    private int answers;
    private int seenUpTo;

    /** @param outcome {@code ok}, or the simple name of what was thrown */
    record Answer(String outcome, int failedRank, String text) {
        Answer assertOk() {
            assertThat(outcome).as(text).isEqualTo("ok");
            return this;
        }

        Answer assertPeerFailed(int rank) {
            assertThat(outcome + " " + failedRank).as(text).isEqualTo("PeerFailedException " + rank);
            return this;
        }
    }

    /** The JVM ended although nobody killed it. */
    static final class Crash extends AssertionError {
        private static final long serialVersionUID = 1L;

        Crash(String message) {
            super(message);
        }
    }

    static final class Hang extends AssertionError {
        private static final long serialVersionUID = 1L;

        Hang(String message) {
            super(message);
        }
    }

    long pid() {
        return process.pid();
    }

    void tell(String order) {
        try {
            process.input().write((order + "\n").getBytes(UTF_8));
            process.input().flush();
        } catch (IOException e) {
            throw new Crash(e + "\n" + process.out() + process.err());
        }
    }

    /** The answer to the oldest order that has had none. */
    Answer answer() {
        await(this::hasAnswer);
        String out = process.out();
        seenUpTo = out.length();
        String[] fields = answersIn(out).get(answers++).split(" ", 4);
        return new Answer(fields[1], Integer.parseInt(fields[2]), fields[3]);
    }

    boolean hasAnswer() {
        return answersIn(process.out()).size() > answers;
    }

    /** Waits until the latest order is under way, or has ended. */
    void awaitBusy() {
        await(() -> process.out().indexOf("busy", seenUpTo) >= 0 || hasAnswer());
    }

    void signal(String name) {
        Running.signal(name, pid());
    }

    /** Sends SIGKILL. */
    @Override
    public void close() {
        process.close();
    }

    void awaitEnd() {
        process.await();
    }

    private static List<String> answersIn(String out) {
        return out.substring(0, out.lastIndexOf('\n') + 1)
                .lines()
                .filter(line -> line.startsWith("= "))
                .toList();
    }

    private void await(BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (!Running.isRunning(pid())) throw new Crash(process.out() + process.err());
            if (System.nanoTime() - start > PATIENCE.toNanos()) {
                throw new Hang("process " + pid() + " gave no answer within " + PATIENCE + "\n" + process.err());
            }
            LockSupport.parkNanos(5_000_000);
        }
    }
}
