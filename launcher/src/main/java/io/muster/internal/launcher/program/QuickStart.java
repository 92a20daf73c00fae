package io.muster.internal.launcher.program;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;

/**
 * What lets ranks start in half the time: JNA's library, unpacked by the build, and the class-data archive that the
 * {@code muster} script keeps. An archive holds only for a class path that begins with its jars, so those go ahead of
 * the program's. A program that could tell the difference starts without.
 *
 * @param options JVM options that go before the program's
 * @param firstJars what the class path begins with
 */
public record QuickStart(List<String> options, List<String> firstJars) {
    public static final QuickStart NONE = new QuickStart(List.of(), List.of());

    /** The script gives the JVM option by which a rank uses the archive, or makes it. */
    public static final String ARCHIVE_PROPERTY = "io.muster.rankArchiveOption";

    private static final List<String> ARCHIVED_JARS = List.of(
            "muster-launcher.jar",
            "muster-collectives.jar",
            "muster-shm.jar",
            "muster-net.jar",
            "muster-native.jar",
            "agrona.jar",
            "jna.jar");

    private static final String JNA_LIBRARY =
            "jnidispatch-" + (System.getProperty("os.arch").equals("amd64") ? "x86-64" : "aarch64");

    /** A program that brings one of these brings its own version of an archived jar. */
    private static final List<String> ARCHIVED_CLASSES =
            List.of("io/muster/Muster.class", "org/agrona/BitUtil.class", "com/sun/jna/Native.class");

    /** Parts of options that choose an archive, that none of ours would fit, or that cannot be read here. */
    private static final List<String> CONFLICTING_OPTIONS =
            List.of("-Xshare", "Archive", "AOT", "Compressed", "Compact", "ZGC", "-Djna.boot", "-Djava.system.class");

    /** A manifest with more than these may be one that its program looks up, as the first on the class path. */
    private static final Set<String> PLAIN_ATTRIBUTES =
            Set.of("Manifest-Version", "Created-By", "Build-Jdk-Spec", "Main-Class", "Class-Path", "Multi-Release");

    /** For a program whose class path is relative to this directory. */
    public static QuickStart of(Program program, Path workingDirectory) {
        Path lib = Jvm.libDirectory();
        if (!Files.exists(lib.resolve(System.mapLibraryName(JNA_LIBRARY))) || conflicts(program.jvmOptions())) {
            return NONE;
        }

        try (URLClassLoader own = new URLClassLoader(ClassPaths.urls(workingDirectory, program.classPath()), null)) {
            for (String name : ARCHIVED_CLASSES) {
                if (own.findResource(name) != null) return NONE;
            }
            List<String> options = new ArrayList<>(jnaOptions(lib));
            String archive = System.getProperty(ARCHIVE_PROPERTY, "");
            if (archive.isEmpty() || !isPlain(own.findResource(JarFile.MANIFEST_NAME))) {
                return new QuickStart(options, List.of());
            }
            options.addAll(optionsForArchive(archive));
            return new QuickStart(options, archivedJars(lib));
        } catch (IOException unreadable) {
            return NONE;
        }
    }

    /** What has JNA load its library from an installation's {@code lib} directory. */
    public static List<String> jnaOptions(Path lib) {
        return List.of("-Djna.boot.library.path=" + lib, "-Djna.boot.library.name=" + JNA_LIBRARY);
    }

    /** Adds to the option that names an archive those that keep the JVM silent if it does not fit. */
    public static List<String> optionsForArchive(String option) {
        return Runtime.version().feature() >= 25
                ? List.of(option, "-Xlog:cds*=off", "-Xlog:aot*=off")
                : List.of(option, "-Xlog:cds*=off");
    }

    public static List<String> archivedJars(Path lib) {
        List<String> jars = new ArrayList<>();
        for (String jar : ARCHIVED_JARS) jars.add(lib.resolve(jar).toString());
        return jars;
    }

    /** The class path of a rank whose program has these entries. */
    public String classPath(List<String> entries) {
        // Java 25 holds later runs to the whole class path that made an archive, used or not.
        if (System.getProperty(ARCHIVE_PROPERTY, "").startsWith("-XX:ArchiveClassesAtExit")) {
            return String.join(File.pathSeparator, firstJars);
        }
        List<String> all = new ArrayList<>(firstJars);
        all.addAll(entries);
        return Jvm.classPath(all);
    }

    private static boolean conflicts(List<String> jvmOptions) {
        for (String option : jvmOptions) {
            for (String part : CONFLICTING_OPTIONS) {
                if (option.contains(part) || option.startsWith("@")) return true;
            }
        }
        return false;
    }

    private static boolean isPlain(@Nullable URL manifest) throws IOException {
        if (manifest == null) return true;
        try (InputStream in = manifest.openStream()) {
            for (Object name : new Manifest(in).getMainAttributes().keySet()) {
                if (!PLAIN_ATTRIBUTES.contains(name.toString())) return false;
            }
        }
        return true;
    }
}
