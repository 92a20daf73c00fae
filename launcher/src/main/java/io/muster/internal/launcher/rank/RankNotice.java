package io.muster.internal.launcher.rank;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.muster.internal.health.LostRanks;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.BitSet;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.IntConsumer;

/** A line on stderr by which a rank tells the launcher something. The launcher takes it out of the output. */
public record RankNotice(RankNotice.Topic topic, int value) {
    public enum Topic {
        /** The program's main method has been found. The value is the largest heap, in MiB. */
        STARTED,

        /** The value is the rank that made this one fail. */
        CAUSE,

        /** The value is a rank that this one went on without. */
        SURVIVED,

        /** The program has asked for the end of the whole job, with this status. */
        ABORTED,

        /** The program needs something that its package {@code mpi} lacks. */
        OTHER_DIALECT
    }

    /** Its first byte occurs in no other place of a notice. */
    private static final String MARK = "\0muster-notice ";

    private static final int DIGITS = 9;

    /** The bytes in a notice: the mark, a digit for the topic, the value and a newline. */
    public static final int LENGTH = MARK.length() + 1 + DIGITS + 1;

    static void sendStarted() {
        new RankNotice(Topic.STARTED, (int)
                        Math.min(1 << 29, Runtime.getRuntime().maxMemory() >> 20))
                .send();
    }

    /** Tells of an abort at once, and of lost ranks at exit, however the program brings that about. */
    static void sendLossesAtExit() {
        LostRanks.onAbort(new IntConsumer() {
            @Override
            public void accept(int status) {
                new RankNotice(Topic.ABORTED, status).send();
            }
        });
        Runtime.getRuntime().addShutdownHook(new Thread("muster-exit-notice") {
            @Override
            public void run() {
                OptionalInt cause = LostRanks.cause();
                if (cause.isPresent()) new RankNotice(Topic.CAUSE, cause.getAsInt()).send();
                BitSet survived = LostRanks.survived();
                for (int rank = survived.nextSetBit(0); rank >= 0; rank = survived.nextSetBit(rank + 1)) {
                    new RankNotice(Topic.SURVIVED, rank).send();
                }
            }
        });
    }

    /** One small write to the descriptor, which a pipe keeps whole, wherever the program has pointed System.err. */
    void send() {
        try {
            new FileOutputStream(FileDescriptor.err).write(encode());
        } catch (IOException ignored) {
            // Nobody is listening.
        }
    }

    public byte[] encode() {
        String digits = Integer.toString(value);
        return (MARK + topic.ordinal() + "0".repeat(DIGITS - digits.length()) + digits + "\n").getBytes(ISO_8859_1);
    }

    /** The notice that ends just before {@code end}, if one does. */
    public static Optional<RankNotice> endingAt(byte[] bytes, int end) {
        int start = end - LENGTH;
        if (start < 0 || bytes[start] != 0) return Optional.empty();
        String text = new String(bytes, start, LENGTH - 1, ISO_8859_1);
        String digits = text.substring(MARK.length());
        return text.startsWith(MARK) && digits.matches("[0-4]\\d+")
                ? Optional.of(
                        new RankNotice(Topic.values()[digits.charAt(0) - '0'], Integer.parseInt(digits.substring(1))))
                : Optional.empty();
    }
}
