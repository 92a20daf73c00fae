package io.muster.internal.launcher.job;

import io.muster.internal.launcher.node.Event;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Merges the ranks' lines. A line that has no newline gets one only when something else follows it, so lines never run
 * together, and yet the output of a lone writer arrives byte for byte.
 */
final class Console implements Output {
    private static final int S_IFMT = 0xf000;
    private static final int S_IFIFO = 0x1000;
    private static final int S_IFSOCK = 0xc000;

    private record Writer(int rank, OutputStream stream) {}

    private final OutputStream out;
    private final OutputStream err;
    private final boolean tagged;
    private @Nullable Writer inMidLine;

    Console(OutputStream out, OutputStream err, boolean tagged) {
        this.out = out;
        this.err = err;
        this.tagged = tagged;
    }

    @Override
    public void write(Event.Lines lines) throws IOException {
        OutputStream stream = lines.stderr() ? err : out;
        Writer previous = inMidLine;
        inMidLine = null;
        boolean continues = previous != null && previous.rank() == lines.rank() && previous.stream() == stream;
        if (previous != null && !continues) previous.stream().write('\n');
        byte[] bytes = lines.bytes();
        stream.write(tagged && lines.rank() != Event.NO_RANK ? tag(bytes, lines.rank(), continues) : bytes);
        if (bytes[bytes.length - 1] != '\n') inMidLine = new Writer(lines.rank(), stream);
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

    private static byte[] tag(byte[] bytes, int rank, boolean continues) {
        byte[] tag = ("[" + rank + "] ").getBytes(StandardCharsets.US_ASCII);
        ByteArrayOutputStream result = new ByteArrayOutputStream(bytes.length + tag.length);
        int start = 0;
        for (int i = 0; i < bytes.length; i++) {
            if (bytes[i] != '\n' && i < bytes.length - 1) continue;
            if (start > 0 || !continues) result.writeBytes(tag);
            result.write(bytes, start, i + 1 - start);
            start = i + 1;
        }
        return result.toByteArray();
    }
}
