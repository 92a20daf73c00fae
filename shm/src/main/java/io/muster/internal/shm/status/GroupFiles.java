package io.muster.internal.shm.status;

import io.muster.internal.os.OsException;
import io.muster.internal.os.SharedFile;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The names of a group's files, and the locks that guard them.
 *
 * <p>Byte 0 of the status file is its door: whoever enters, leaves or sweeps holds that lock meanwhile, and first
 * checks that the file still has its name. Byte 1 + r is held by rank r for as long as it lives.
 */
record GroupFiles(Path status) {
    private static final String STATUS_SUFFIX = ".status";
    private static final int LONGEST_NAME = 200;
    private static final long DOOR = 0;

    static GroupFiles of(Path directory, String group) {
        String encoded = URLEncoder.encode(group, StandardCharsets.UTF_8).replace("*", "%2A");
        if (encoded.length() > LONGEST_NAME) {
            throw new IllegalArgumentException("the group name '%.60s...' takes ".formatted(group) + encoded.length()
                    + " characters in a file name, and the limit is " + LONGEST_NAME + ". Shorten it.");
        }
        return new GroupFiles(directory.resolve(prefix() + encoded + STATUS_SUFFIX));
    }

    /** This user's groups in a directory, live or not. */
    static List<GroupFiles> in(Path directory) {
        List<GroupFiles> groups = new ArrayList<>();
        try (DirectoryStream<Path> paths = Files.newDirectoryStream(directory, prefix() + "*" + STATUS_SUFFIX)) {
            paths.forEach(path -> groups.add(new GroupFiles(path)));
            return groups;
        } catch (IOException | DirectoryIteratorException unreadable) {
            return groups;
        }
    }

    private static String prefix() {
        return "muster-" + SharedFile.userId() + "-";
    }

    static long lockOf(int rank) {
        return DOOR + 1 + rank;
    }

    static boolean tryDoor(SharedFile file) {
        return file.tryLock(DOOR);
    }

    static void releaseDoor(SharedFile file) {
        file.unlock(DOOR);
    }

    static boolean hasOtherMembers(SharedFile file) {
        return file.isLocked(lockOf(0), 0);
    }

    String group() {
        String name = status.getFileName().toString();
        String encoded = name.substring(prefix().length(), name.length() - STATUS_SUFFIX.length());
        try {
            return URLDecoder.decode(encoded, StandardCharsets.UTF_8);
        } catch (IllegalArgumentException notEncoded) {
            return encoded;
        }
    }

    Path bulk() {
        return sibling(".bulk");
    }

    Path recordings() {
        return sibling(".calls");
    }

    private Path sibling(String suffix) {
        String name = status.getFileName().toString();
        return status.resolveSibling(name.substring(0, name.length() - STATUS_SUFFIX.length()) + suffix);
    }

    /** Removes the files if nobody else is a member. The caller holds the door. */
    void removeIfDeserted(SharedFile file) {
        if (file.isLinked() && !hasOtherMembers(file)) {
            removeOthers();
            file.unlink();
        }
    }

    void removeOthers() {
        // If this fails, opening the name refuses with the reason.
        bulk().toFile().delete();
        recordings().toFile().delete();
    }

    /** Removes the files of a group whose members are all gone. */
    void sweep() {
        try (SharedFile file = SharedFile.open(status).orElse(null)) {
            if (file != null && tryDoor(file)) {
                removeIfDeserted(file);
            }
        } catch (OsException notOurs) {
            // A link or a stranger's file under such a name is not Muster's to remove.
        }
    }
}
