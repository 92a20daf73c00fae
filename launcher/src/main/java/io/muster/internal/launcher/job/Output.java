package io.muster.internal.launcher.job;

import io.muster.internal.launcher.node.Event;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.function.ObjIntConsumer;

/** Where a job's output goes. It is called from many threads, but from one at a time. */
@FunctionalInterface
public interface Output {
    /** Takes lines of a rank, or messages of Muster's own, which are on stderr and have no rank. */
    void write(Event.Lines lines) throws IOException;

    /** This process's stdout and stderr; if {@code tagged}, each line begins with its rank. */
    static Output console(boolean tagged) {
        OutputStream out = new FileOutputStream(FileDescriptor.out);
        OutputStream err = new FileOutputStream(FileDescriptor.err);
        Console first = new Console(out, err, tagged);
        // A line on one must not end a line on the other, which may be binary data, unless they would run together.
        Console second = Console.isOneDestination() ? first : new Console(out, err, tagged);
        return lines -> (lines.stderr() ? second : first).write(lines);
    }

    /** A pair of files for each of so many ranks, emptied now. */
    static Output files(Path directory, int ranks) {
        return new OutputDirectory(directory, ranks, console(false));
    }

    /** Gives each line of the ranks' stdout, with its rank, to {@code reader}. Their stderr goes to the console. */
    static Output lines(ObjIntConsumer<String> reader) {
        Output console = console(false);
        return lines -> {
            if (lines.stderr()) {
                console.write(lines);
            } else {
                new String(lines.bytes(), Charset.defaultCharset())
                        .lines()
                        .forEach(line -> reader.accept(line, lines.rank()));
            }
        };
    }
}
