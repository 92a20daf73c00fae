package io.muster.internal.launcher.text;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads a file that the user named. */
public final class TextFile {
    /** Stands in the text for bytes that its encoding does not allow. */
    public static final char UNREADABLE = 0xFFFD;

    private static final String BYTE_ORDER_MARK = Character.toString(0xFEFF);

    private TextFile() {}

    /**
     * Returns the text of a UTF-8 or UTF-16 file, less any byte order mark.
     *
     * @throws IllegalArgumentException if it cannot be read or is larger than the limit
     */
    public static String read(Path file, int limitMebibytes) {
        int limit = limitMebibytes << 20;
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(limit + 1);
            if (bytes.length > limit) {
                throw new IllegalArgumentException(file + " is larger than the limit of " + limitMebibytes + " MiB");
            }
            String text = new String(bytes, encoding(bytes));
            return text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
        } catch (NoSuchFileException e) {
            throw new IllegalArgumentException("cannot read " + file + ": no such file", e);
        } catch (AccessDeniedException e) {
            throw new IllegalArgumentException("cannot read " + file + ": permission denied", e);
        } catch (IOException e) {
            throw new IllegalArgumentException("cannot read " + file + ": " + e.getMessage(), e);
        }
    }

    /** UTF-16 shows in its first character: a byte order mark, or ASCII with a zero beside it. */
    private static Charset encoding(byte[] bytes) {
        if (bytes.length < 2) return UTF_8;
        int first = bytes[0] & 0xFF;
        int second = bytes[1] & 0xFF;
        if ((first == 0xFF && second == 0xFE) || second == 0) return UTF_16LE;
        if ((first == 0xFE && second == 0xFF) || first == 0) return UTF_16BE;
        return UTF_8;
    }
}
