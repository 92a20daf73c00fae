package io.muster.internal.launcher.text;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.io.ContentReference;
import com.fasterxml.jackson.core.json.ByteSourceJsonBootstrapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads a file that the user named. */
public final class TextFile {
    /** Stands in the text for bytes that its encoding does not allow. */
    public static final char UNREADABLE = 0xFFFD;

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
            StringWriter text = new StringWriter();
            new Decoders().readerOf(bytes).transferTo(text);
            return text.toString();
        } catch (NoSuchFileException e) {
            throw new IllegalArgumentException("cannot read " + file + ": no such file", e);
        } catch (AccessDeniedException e) {
            throw new IllegalArgumentException("cannot read " + file + ": permission denied", e);
        } catch (IOException e) {
            throw new IllegalArgumentException("cannot read " + file + ": " + e.getMessage(), e);
        }
    }

    /** Jackson tells UTF-8 from UTF-16 with or without a byte order mark, which a stream that skips marks cannot. */
    private static final class Decoders extends JsonFactory {
        private static final long serialVersionUID = 1;

        Reader readerOf(byte[] bytes) throws IOException {
            ByteSourceJsonBootstrapper source = new ByteSourceJsonBootstrapper(
                    _createContext(ContentReference.unknown(), true), bytes, 0, bytes.length);
            source.detectEncoding();
            return source.constructReader();
        }
    }
}
