package io.muster.internal.launcher.program;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;

/** The words of a command line that {@code java} would take: JVM options, a program, and the program's arguments. */
public final class JavaCommand {
    private static final Set<String> CLASS_PATH_OPTIONS = Set.of("-cp", "-classpath", "--class-path");
    private static final Set<String> TWO_WORD_OPTIONS = Set.of(
            "--add-opens",
            "--add-exports",
            "--add-reads",
            "--add-modules",
            "--limit-modules",
            "--patch-module",
            "--module-path",
            "--upgrade-module-path",
            "--enable-native-access");

    /** Listed, so that a misspelt option of Muster's is refused once and not by every rank's JVM. */
    private static final List<String> ONE_WORD_PREFIXES = List.of(
            "-D",
            "-X",
            "-ea",
            "-da",
            "-esa",
            "-dsa",
            "-enable",
            "-disable",
            "-verbose",
            "-agent",
            "-javaagent:",
            "-server",
            "-showversion",
            "--show-",
            "--enable-",
            "--illegal-",
            "--sun-misc-",
            "--finalization=",
            "@");

    private final List<String> jvmOptions = new ArrayList<>();
    private final List<String> arguments = new ArrayList<>();
    private List<String> classPath = List.of();
    private @Nullable String optionAwaitingValue;
    private @Nullable String target;
    private boolean targetIsJar;
    private @Nullable String java;

    /** Takes the next word, unless it is an option that comes before the program and is not the JVM's. */
    public boolean accept(String word) {
        if (target != null) {
            arguments.add(word);
        } else if (optionAwaitingValue != null) {
            setOption(optionAwaitingValue, word);
            optionAwaitingValue = null;
        } else {
            return acceptOptionOrTarget(word.equals("-p") ? "--module-path" : word);
        }
        return true;
    }

    private boolean acceptOptionOrTarget(String word) {
        int equals = word.indexOf('=');
        if (takesValue(word)) {
            optionAwaitingValue = word;
        } else if (equals > 0 && takesValue(word.substring(0, equals))) {
            setOption(word.substring(0, equals), word.substring(equals + 1));
        } else if (java == null && classPath.isEmpty() && !word.startsWith("-") && ("/" + word).endsWith("/java")) {
            java = word;
        } else if (!word.startsWith("-") && !word.startsWith("@")) {
            target = word;
        } else if (ONE_WORD_PREFIXES.stream().anyMatch(word::startsWith)) {
            jvmOptions.add(word);
        } else {
            return false;
        }
        return true;
    }

    private static boolean takesValue(String option) {
        return option.equals("-jar") || CLASS_PATH_OPTIONS.contains(option) || TWO_WORD_OPTIONS.contains(option);
    }

    private void setOption(String option, String value) {
        if (option.equals("-jar")) {
            target = value;
            targetIsJar = true;
        } else if (CLASS_PATH_OPTIONS.contains(option)) {
            classPath = List.of(value.split(File.pathSeparator, -1));
        } else {
            jvmOptions.add(option + "=" + value);
        }
    }

    /** The path at which the words name a {@code java}, as mpirun needs them to. Empty if they name none, or ours. */
    public String executable() throws IOException {
        if (java == null || java.equals("java")) return "";
        Path named = Path.of(java).toAbsolutePath();
        if (!Files.isExecutable(named)) {
            throw new IllegalArgumentException("cannot run " + java + "; give the path of a java, or leave it out");
        }
        return Files.isSameFile(named, Path.of(Jvm.executable())) ? "" : named.toString();
    }

    /** Compiles the source file or reads the jar's manifest, where the program is one of those. */
    public Program toProgram(Dialect dialect) throws IOException {
        if (optionAwaitingValue != null) throw new IllegalArgumentException(optionAwaitingValue + " needs a value");
        if (target == null) {
            throw new IllegalArgumentException("name a program to run: File.java, -cp PATH Main or -jar app.jar");
        }
        if (targetIsJar) return fromJar(target, dialect);
        if (target.endsWith(".java")) {
            SourceCompiler.Result result = SourceCompiler.compile(Path.of(target), classPath, jvmOptions, dialect);
            return new Program(result.mainClass(), classPath, result.jar(), jvmOptions, arguments, dialect);
        }
        if (target.endsWith(".jar")) throw new IllegalArgumentException("to run a jar, write: -jar " + target);
        List<String> searched =
                classPath.isEmpty() ? List.of(Objects.requireNonNullElse(System.getenv("CLASSPATH"), ".")) : classPath;
        return new Program(target.replace('/', '.'), searched, new byte[0], jvmOptions, arguments, dialect);
    }

    private Program fromJar(String jar, Dialect dialect) {
        Attributes manifest = readManifest(jar);
        String mainClass = manifest.getValue(Attributes.Name.MAIN_CLASS);
        if (mainClass == null) {
            throw new IllegalArgumentException(
                    jar + " has no Main-Class in its manifest; name the class: -cp " + jar + " Main");
        }
        // The JVM honours these two only for a jar that it runs with -jar, and ranks start in Muster's boot class.
        List<String> options = new ArrayList<>(accessOptions("--add-opens", manifest.getValue("Add-Opens")));
        options.addAll(accessOptions("--add-exports", manifest.getValue("Add-Exports")));
        options.addAll(jvmOptions);
        List<String> entries = new ArrayList<>(List.of(jar));
        entries.addAll(classPath);
        return new Program(mainClass.strip(), entries, new byte[0], options, arguments, dialect);
    }

    private static List<String> accessOptions(String option, @Nullable String packages) {
        if (packages == null || packages.isBlank()) return List.of();
        return List.of(packages.strip().split(" +")).stream()
                .map(name -> option + "=" + name + "=ALL-UNNAMED")
                .toList();
    }

    private static Attributes readManifest(String jar) {
        if (!Files.exists(Path.of(jar))) throw new IllegalArgumentException("cannot read " + jar + ": no such file");
        try (JarFile file = new JarFile(jar)) {
            Manifest manifest = file.getManifest();
            return manifest == null ? new Attributes() : manifest.getMainAttributes();
        } catch (IOException e) {
            throw new IllegalArgumentException("cannot read " + jar + " as a jar: " + e.getMessage(), e);
        }
    }
}
