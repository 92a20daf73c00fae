package io.muster.tests.launcher;

import io.muster.tests.support.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** Where a test's ranks run. The other hosts are this machine, behind a script that stands in for ssh. */
enum Site {
    LOCAL,
    REMOTE;

    /** Addresses that are reserved for documentation. Nothing connects to them. */
    static final String FIRST = "203.0.113.1";

    static final String SECOND = "203.0.113.2";

    /**
     * Like ssh, it hands one string to a shell that has another directory and environment, and outlives its client. It
     * also prints, as login scripts do, and logs its arguments.
     */
    private static final String STAND_IN = """
            #!/bin/sh
            printf '%s\\n' "$@" >> "$0.log"
            echo "Welcome to $1"
            cd /
            exec 3<&0
            env -i PATH="$PATH" sh -c "$2" <&3 &
            wait $!
            """;

    /** Three ranks of the class. */
    Command ranks(Path scratch, Class<?> mainClass, Object... options) throws IOException {
        return run(scratch).with(options).with(mainClass.getName());
    }

    /** {@code muster run} for three ranks, up to the program. */
    Command run(Path scratch) throws IOException {
        Command run = Command.muster("run", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");
        if (this == LOCAL) return run.with("-n", 3);
        Path ssh = script(scratch.resolve("ssh"), STAND_IN);
        return run.with("--hosts", FIRST + ":2," + SECOND, "--ssh", "'" + ssh + "'");
    }

    static Path script(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }
}
