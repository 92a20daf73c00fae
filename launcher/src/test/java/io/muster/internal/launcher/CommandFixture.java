package io.muster.internal.launcher;

import java.io.PrintWriter;
import java.io.StringWriter;

/** Runs the muster command in this JVM. */
abstract class CommandFixture {
    final StringWriter out = new StringWriter();
    final StringWriter err = new StringWriter();

    int muster(String line) {
        String[] args = line.isEmpty() ? new String[0] : line.split(" ");
        return Main.commandLine(args)
                .setOut(new PrintWriter(out, true))
                .setErr(new PrintWriter(err, true))
                .execute(args);
    }
}
