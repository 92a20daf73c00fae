package io.muster.internal.launcher.node;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * A file that exists while the job runs. It is locked for that long, so one that is
 * not locked was left by a job that was killed outright, and the next job deletes it.
 */
final class TemporaryFile {
    private static final String PREFIX = "muster-program-";

    private final Path path;
    private final FileChannel channel;

    /** There must be at least one byte. */
    TemporaryFile(Path directory, String suffix, byte[] bytes) throws IOException {
        path = Files.createTempFile(directory, PREFIX, suffix).toAbsolutePath();
        channel = FileChannel.open(path, StandardOpenOption.READ, WRITE);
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

    FileChannel channel() {
        return channel;
    }

    void delete() {
        try (channel) {
            Files.deleteIfExists(path);
        } catch (IOException ignored) {
            // The next sweep tries again.
        }
    }

    /** Call before making one: closing any descriptor of a file drops the lock that this process has on it. */
    static void sweep(Path directory) {
        String[] names = directory.toFile().list();
        if (names == null) return;
        for (String name : names) {
            if (name.startsWith(PREFIX)) deleteIfAbandoned(directory.resolve(name));
        }
    }

    private static void deleteIfAbandoned(Path file) {
        if (!Files.isRegularFile(file, NOFOLLOW_LINKS)) return;
        try (FileChannel other = FileChannel.open(file, WRITE, NOFOLLOW_LINKS)) {
            // An empty file may be so new that its job has yet to lock it.
            if (other.size() > 0 && other.tryLock() != null) Files.delete(file);
        } catch (IOException | OverlappingFileLockException ignored) {
            // It is another user's or this process's own, or another sweep was quicker.
        }
    }
}
