package io.muster.internal.launcher.study;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.jspecify.annotations.Nullable;

/** The files in which long measurements end. */
final class OutputFiles {
    private OutputFiles() {}

    /** Fails before the measuring begins, if the file cannot be written or is one of the inputs. */
    static void checkWritable(Path file, @Nullable Path... inputs) throws IOException {
        Path directory = file.toAbsolutePath().getParent();
        if (directory == null || Files.isDirectory(file)) {
            throw new IllegalArgumentException(file + " is a directory. Name a file.");
        }
        if (!Files.isDirectory(directory) || !Files.isWritable(Files.exists(file) ? file : directory)) {
            throw new IllegalArgumentException(
                    "cannot write " + file + ". Check that " + directory + " exists and that you may write there.");
        }
        for (Path input : inputs) {
            if (input != null && Files.exists(input) && Files.exists(file) && Files.isSameFile(file, input)) {
                throw new IllegalArgumentException(file + " is also an input, which would be lost. Name another file.");
            }
        }
    }

    /** Leaves an existing file as it was, should the writing fail. */
    static void replace(Path file, String text) throws IOException {
        if (!Files.isRegularFile(file)) {
            Files.writeString(file, text);
            return;
        }
        Path target = file.toRealPath();
        Path draft = target.resolveSibling(
                target.getFileName() + "." + ProcessHandle.current().pid() + ".tmp");
        try {
            Files.writeString(draft, text);
            Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(target));
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }
}
