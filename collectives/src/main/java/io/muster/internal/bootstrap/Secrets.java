package io.muster.internal.bootstrap;

import io.muster.internal.net.Secret;
import io.muster.internal.settings.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/** Finds the secret of a rendezvous. It is not a setting, so that it cannot end up on a command line. */
final class Secrets {
    private static final String VARIABLE = "MUSTER_SECRET";
    private static final int LONGEST_FILE = 4096;
    private static final String HOW_TO_MAKE = "Make one with: (umask 077; head -c 32 /dev/urandom | base64 >FILE)";

    private Secrets() {}

    static Secret find(byte @Nullable [] given, Settings settings, Map<String, String> environment) {
        if (given != null) return Secret.of(given);
        Optional<Path> file = settings.find(Settings.SECRET_FILE);
        if (file.isPresent()) return read(file.get());
        String text = environment.getOrDefault(VARIABLE, "").strip();
        if (text.isEmpty()) {
            throw new IllegalArgumentException(
                    "a rendezvous needs a secret that all members share. Give it to the group"
                            + " builder, in a file named by the setting secret-file, or in " + VARIABLE + ". "
                            + HOW_TO_MAKE);
        }
        return Secret.of(text);
    }

    /** Editors add line ends and byte order marks, which must not make two copies of a secret differ. */
    @SuppressWarnings("deprecation") // The program may bring a Commons IO from before the builder.
    private static Secret read(Path file) {
        byte[] bytes;
        try (InputStream in = new BOMInputStream(Files.newInputStream(file))) {
            bytes = in.readNBytes(LONGEST_FILE + 1);
        } catch (IOException e) {
            throw new IllegalArgumentException(
                    "the secret-file " + file + " cannot be read (" + e + "). Every node needs it at that path.", e);
        }
        // One character for each byte, since a secret need not be text.
        String text = new String(bytes, StandardCharsets.ISO_8859_1)
                .replace("\r\n", "\n")
                .strip();
        if (text.isEmpty() || bytes.length > LONGEST_FILE) {
            String problem = text.isEmpty() ? "is empty" : "has more than " + LONGEST_FILE + " bytes";
            throw new IllegalArgumentException("the secret-file " + file + " " + problem + ". " + HOW_TO_MAKE);
        }
        return Secret.of(text.getBytes(StandardCharsets.ISO_8859_1));
    }
}
