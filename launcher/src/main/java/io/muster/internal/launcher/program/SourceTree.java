package io.muster.internal.launcher.program;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.StandardLocation;

/** Lets the compiler find a program's other files: beside its main file, and in the directories of other packages. */
final class SourceTree extends ForwardingJavaFileManager<JavaFileManager> {
    private final Path mainFile;
    private final String mainPackage;

    SourceTree(JavaFileManager others, Path mainFile, String mainPackage) {
        super(others);
        this.mainFile = mainFile;
        this.mainPackage = mainPackage;
    }

    @Override
    public Iterable<JavaFileObject> list(
            Location location, String packageName, Set<JavaFileObject.Kind> kinds, boolean recurse) throws IOException {
        if (location != StandardLocation.SOURCE_PATH) return super.list(location, packageName, kinds, recurse);
        Path directory = directoryOf(packageName);
        if (!Files.isDirectory(directory) || !Files.isReadable(directory)) return List.of();
        try (Stream<Path> files = Files.list(directory)) {
            return files.filter(file -> file.toString().endsWith(".java")
                            && !file.toString().endsWith("-info.java"))
                    .<JavaFileObject>map(file -> new SourceFile(file, packageName))
                    .toList();
        }
    }

    @Override
    public String inferBinaryName(Location location, JavaFileObject file) {
        return file instanceof SourceFile source ? source.binaryName() : super.inferBinaryName(location, file);
    }

    /** A main file that does not lie in its package's directory is taken to lie at the root. */
    private Path directoryOf(String packageName) {
        Path own = mainFile.toAbsolutePath().normalize().resolveSibling("");
        if (packageName.equals(mainPackage)) return own;
        Path below = Path.of(mainPackage.replace('.', '/'));
        Path root = own;
        for (int up = !mainPackage.isEmpty() && own.endsWith(below) ? below.getNameCount() : 0; up > 0; up--) {
            root = root.resolveSibling("");
        }
        return root.resolve(packageName.replace('.', '/'));
    }
}
