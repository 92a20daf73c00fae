package io.muster.internal.launcher.job;

import io.muster.internal.launcher.node.Event;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Merges the ranks' lines. A line that has no newline gets one only when something else follows it, so lines never run
 * together, and yet the output of a lone writer arrives byte for byte.
 */
final class Console implements Output {
    private static final int S_IFMT = 0xf000;
    private static final int S_IFIFO = 0x1000;
    private static final int S_IFSOCK = 0xc000;

    private static final byte NEWLINE = '\n';

    private record Writer(int rank, OutputStream stream) {}

    private final OutputStream out;
    private final OutputStream err;
    private final boolean tagged;

    /** Writers whose line has been ended for them, so that their own newline would make a blank one. */
    private final Set<Writer> endedEarly = new HashSet<>();

    private @Nullable Writer inMidLine;
    private byte last;

    Console(OutputStream out, OutputStream err, boolean tagged) {
        this.out = out;
        this.err = err;
        this.tagged = tagged;
    }

    @Override
    public void write(Event.Lines lines) throws IOException {
        OutputStream stream = lines.stderr() ? err : out;
        Writer writer = new Writer(lines.rank(), stream);
        Writer previous = inMidLine;
        inMidLine = null;
        boolean continues = previous != null && previous.rank() == lines.rank() && previous.stream() == stream;
        if (previous != null && !continues) {
            previous.stream().write('\n');
            endedEarly.add(previous);
        }
        byte[] bytes = lines.bytes();
        if (!endedEarly.isEmpty() && endedEarly.remove(writer) && bytes[0] == '\n') {
            bytes = Arrays.copyOfRange(bytes, 1, bytes.length);
            if (bytes.length == 0) return;
        }
        stream.write(
                tagged && lines.rank() != Event.NO_RANK ? tag(bytes, lines.rank(), continues ? last : NEWLINE) : bytes);
        last = bytes[bytes.length - 1];
        if (last != '\n') inMidLine = writer;
    }

    /** Whether this process's stdout and stderr go to the same terminal, pipe or file. */
    static boolean isOneDestination() {
        try {
            return Files.isSameFile(Path.of("/proc/self/fd/1"), Path.of("/proc/self/fd/2"));
        } catch (IOException closed) {
            return false;
        }
    }

    /** Whether an output of this process is a pipe or a socket, to which a write fails only if its reader has left. */
    static boolean isPipe(boolean stderr) {
        try {
            int type = (Integer) Files.getAttribute(Path.of("/proc/self/fd", stderr ? "2" : "1"), "unix:mode") & S_IFMT;
            return type == S_IFIFO || type == S_IFSOCK;
        } catch (IOException closed) {
            return false;
        }
    }

    /** A carriage return lets the text overwrite the tag, so the tag is repeated after it. */
    private static byte[] tag(byte[] bytes, int rank, byte before) {
        byte[] tag = ("[" + rank + "] ").getBytes(StandardCharsets.US_ASCII);
        ByteArrayOutputStream result = new ByteArrayOutputStream(bytes.length + tag.length);
        int start = 0;
        for (int i = 0; i < bytes.length; i++) {
            byte previous = i == 0 ? before : bytes[i - 1];
            if (previous == '\n' || (previous == '\r' && bytes[i] != '\n')) {
                result.write(bytes, start, i - start);
                result.writeBytes(tag);
                start = i;
            }
        }
        result.write(bytes, start, bytes.length - start);
        return result.toByteArray();
    }
}
