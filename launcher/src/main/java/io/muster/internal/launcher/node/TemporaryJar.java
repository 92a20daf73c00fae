package io.muster.internal.launcher.node;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The classes compiled from a source file, on disk while the job runs. The file is locked for that long, so one that is
 * not locked was left by a job that was killed outright, and the next job deletes it.
 */
final class TemporaryJar {
    private static final String PREFIX = "muster-program-";
    private static final String SUFFIX = ".jar";

    private final Path path;
    private final FileChannel channel;

    TemporaryJar(byte[] bytes) throws IOException {
        path = Files.createTempFile(PREFIX, SUFFIX).toAbsolutePath();
        channel = FileChannel.open(path, WRITE);
        try {
            channel.lock();
            Channels.newOutputStream(channel).write(bytes);
        } catch (IOException e) {
            delete();
            throw e;
        }
    }

    Path path() {
        return path;
    }

    void delete() {
        try (channel) {
            Files.deleteIfExists(path);
        } catch (IOException ignored) {
            // The next sweep tries again.
        }
    }

    /** Call before making a jar: closing any descriptor of a file drops the lock that this process has on it. */
    static void sweep() {
        Path directory = Path.of(System.getProperty("java.io.tmpdir"));
        String[] names = directory.toFile().list();
        if (names == null) return;
        for (String name : names) {
            if (name.startsWith(PREFIX) && name.endsWith(SUFFIX)) deleteIfAbandoned(directory.resolve(name));
        }
    }

    private static void deleteIfAbandoned(Path file) {
        if (!Files.isRegularFile(file, NOFOLLOW_LINKS)) return;
        try (FileChannel other = FileChannel.open(file, WRITE, NOFOLLOW_LINKS)) {
            // An empty file may be so new that its job has yet to lock it.
            if (other.size() > 0 && other.tryLock() != null) Files.delete(file);
        } catch (IOException ignored) {
            // It is another user's, or another sweep was quicker.
        }
    }
}
