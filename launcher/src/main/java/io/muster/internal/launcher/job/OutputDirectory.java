package io.muster.internal.launcher.job;

import io.muster.internal.launcher.node.Event;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Gives each rank a file for its stdout and one for its stderr. Muster's own messages stay on the console. */
final class OutputDirectory implements Output {
    private final Path directory;
    private final Output console;

    OutputDirectory(Path directory, int ranks, Output console) {
        this.directory = directory;
        this.console = console;
        try {
            if (!Files.isDirectory(directory)) Files.createDirectories(directory);
            for (int rank = 0; rank < ranks; rank++) {
                Files.write(file(rank, false), new byte[0]);
                Files.write(file(rank, true), new byte[0]);
            }
        } catch (IOException e) {
            throw new IllegalArgumentException(
                    "cannot put the output in " + directory + " (" + e + "); name a directory that you may write to",
                    e);
        }
    }

    /** No file stays open, since a large job has more than a process may hold. */
    @Override
    public void write(Event.Lines lines) throws IOException {
        if (lines.rank() == Event.NO_RANK) {
            console.write(lines);
            return;
        }
        Path file = file(lines.rank(), lines.stderr());
        try {
            Files.write(file, lines.bytes(), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException e) {
            // Unchecked, or it would be taken for the console's reader having left.
            throw new UncheckedIOException(file + ": " + e.getMessage(), e);
        }
    }

    private Path file(int rank, boolean stderr) {
        return directory.resolve("rank-" + rank + (stderr ? ".err" : ".out"));
    }
}
