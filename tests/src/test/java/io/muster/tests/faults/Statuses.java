package io.muster.tests.faults;

import io.muster.internal.launcher.health.StatusCommand;
import io.muster.tests.support.Result;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import picocli.CommandLine;

/** Runs {@code muster status} in this JVM. */
final class Statuses {
    private Statuses() {}

    static Result run(Path directory, String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = new CommandLine(new StatusCommand())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOut(new PrintWriter(out, true))
                .setErr(new PrintWriter(err, true))
                .execute(Stream.concat(Stream.of("--directory=" + directory), Stream.of(arguments))
                        .toArray(String[]::new));
        return new Result(status, out.toString(), err.toString());
    }

    static String table(Path directory) {
        return run(directory).assertSuccess().out();
    }

    /** The first table that has this text. */
    static String await(Path directory, String text, String... job) {
        long start = System.nanoTime();
        while (true) {
            String table = run(directory, job).out();
            if (table.contains(text)) return table;
            if (System.nanoTime() - start > TimeUnit.MINUTES.toNanos(1)) {
                throw new AssertionError("the status never said '" + text + "':\n" + table);
            }
            LockSupport.parkNanos(100_000_000);
        }
    }
}
