package io.muster.internal.launcher.study;

import io.muster.internal.algorithms.Catalogue;
import io.muster.spi.Algorithm;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The option that adds a user's algorithms to the catalogue: a picocli mixin. */
public final class UserAlgorithms {
    private static final String SERVICE_FILE = "META-INF/services/" + Algorithm.class.getName();

    @Option(
            names = {"-cp", "--class-path"},
            paramLabel = "PATH",
            description = "Directories and jars with your own algorithms, separated by colons.")
    String classPath = "";

    /** The built-in algorithms and the user's. The class loader stays open, as plans load classes while they run. */
    public Catalogue catalogue() throws IOException {
        if (classPath.isBlank()) {
            return Catalogue.load();
        }
        List<URL> urls = new ArrayList<>();
        for (String entry : classPath.split(File.pathSeparator)) {
            for (Path path : expand(entry)) {
                urls.add(path.toUri().toURL());
            }
        }
        URLClassLoader loader = new URLClassLoader(urls.toArray(URL[]::new), Algorithm.class.getClassLoader());
        if (loader.findResource(SERVICE_FILE) == null) {
            throw new IllegalArgumentException("-cp " + classPath + " has no file " + SERVICE_FILE
                    + ". Write the names of your algorithms' classes in it, one to a line.");
        }
        try {
            return Catalogue.of(ServiceLoader.load(Algorithm.class, loader));
        } catch (ServiceConfigurationError | LinkageError e) {
            throw new IllegalArgumentException(
                    "cannot load an algorithm from " + classPath + ": " + e.getMessage() + ". Each line of "
                            + SERVICE_FILE + " must name a public class with a public constructor of no arguments.",
                    e);
        }
    }

    private static List<Path> expand(String entry) throws IOException {
        boolean allJars = entry.equals("*") || entry.endsWith("/*");
        Path path = Path.of(allJars ? entry.substring(0, entry.length() - 1) : entry);
        if (!Files.exists(path)) {
            throw new IllegalArgumentException("-cp names " + path + ", which does not exist.");
        }
        if (!allJars) {
            return List.of(path);
        }
        try (Stream<Path> files = Files.list(path)) {
            return files.filter(file -> file.toString().endsWith(".jar"))
                    .sorted()
                    .toList();
        }
    }
}
