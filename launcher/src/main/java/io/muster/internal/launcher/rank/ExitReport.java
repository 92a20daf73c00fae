package io.muster.internal.launcher.rank;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.muster.internal.health.FirstCause;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.OptionalInt;

/** The mark on stderr by which an exiting rank tells the launcher which other rank made it fail. */
public final class ExitReport {
    private static final String MARK = "\0muster-first-cause ";
    private static final int DIGITS = 9;

    /** The bytes in a report, from its mark to its newline. */
    public static final int LENGTH = MARK.length() + DIGITS + 1;

    private ExitReport() {}

    /** Reports at exit, however the program brings that about. */
    static void sendAtExit() {
        Runtime.getRuntime().addShutdownHook(new Thread("muster-exit-report") {
            @Override
            public void run() {
                OptionalInt cause = FirstCause.rank();
                if (cause.isPresent()) send(cause.getAsInt());
            }
        });
    }

    /** One small write to the descriptor, which a pipe keeps whole, wherever the program has pointed System.err. */
    private static void send(int cause) {
        try {
            new FileOutputStream(FileDescriptor.err).write(encode(cause));
        } catch (IOException ignored) {
            // Nobody is listening.
        }
    }

    public static byte[] encode(int cause) {
        String digits = Integer.toString(cause);
        return (MARK + "0".repeat(DIGITS - digits.length()) + digits + "\n").getBytes(ISO_8859_1);
    }

    /** The rank in the report that ends just before {@code end}, if one does. */
    public static OptionalInt endingAt(byte[] bytes, int end) {
        int start = end - LENGTH;
        if (start < 0 || bytes[start] != 0) return OptionalInt.empty();
        String text = new String(Arrays.copyOfRange(bytes, start, end - 1), ISO_8859_1);
        String digits = text.substring(MARK.length());
        return text.startsWith(MARK) && digits.matches("\\d+")
                ? OptionalInt.of(Integer.parseInt(digits))
                : OptionalInt.empty();
    }
}
