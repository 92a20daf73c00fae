package io.muster.internal.launcher.study;

import io.muster.internal.algorithms.Catalogue;
import io.muster.internal.launcher.program.ClassPaths;
import io.muster.spi.Algorithm;
import java.io.File;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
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
        List<String> entries = List.of(classPath.split(File.pathSeparator));
        for (String entry : entries) {
            if (!Files.exists(ClassPaths.pathOf(entry))) {
                throw new IllegalArgumentException("-cp names " + ClassPaths.pathOf(entry) + ", which does not exist.");
            }
        }
        URLClassLoader loader = loader(entries);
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

    /** The algorithms of a program with this class path, unless only its ranks can tell. */
    public static Optional<Catalogue> ofProgram(List<String> classPath) throws IOException {
        try {
            return Optional.of(Catalogue.of(ServiceLoader.load(Algorithm.class, loader(classPath))));
        } catch (ServiceConfigurationError | LinkageError mayNeedTheRanksJvmOptions) {
            return Optional.empty();
        }
    }

    private static URLClassLoader loader(List<String> entries) throws IOException {
        return new URLClassLoader(ClassPaths.urls(Path.of(""), entries), Algorithm.class.getClassLoader());
    }
}
