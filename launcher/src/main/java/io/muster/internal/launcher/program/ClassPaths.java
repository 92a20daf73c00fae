package io.muster.internal.launcher.program;

import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Reads the entries of a class path as {@code java} does. */
public final class ClassPaths {
    private ClassPaths() {}

    /** The file or directory that an entry names, or in which it takes all jars. */
    public static Path pathOf(String entry) {
        return Path.of(meansAllJars(entry) ? entry.substring(0, entry.length() - 1) : entry);
    }

    /** Leaves out what does not exist. */
    public static URL[] urls(Path workingDirectory, List<String> entries) throws IOException {
        List<URL> urls = new ArrayList<>();
        for (String entry : entries) {
            for (Path path : expand(workingDirectory.resolve(pathOf(entry)), meansAllJars(entry))) {
                urls.add(path.toUri().toURL());
            }
        }
        return urls.toArray(new URL[0]);
    }

    private static boolean meansAllJars(String entry) {
        return entry.equals("*") || entry.endsWith("/*");
    }

    private static List<Path> expand(Path path, boolean allJars) throws IOException {
        if (!Files.exists(path)) {
            return List.of();
        }
        if (!allJars) {
            return List.of(path);
        }
        try (Stream<Path> files = Files.list(path)) {
            return files.filter(file ->
                            file.toString().endsWith(".jar") || file.toString().endsWith(".JAR"))
                    .sorted()
                    .toList();
        }
    }
}
