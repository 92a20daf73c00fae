package io.muster.tests.support;

import io.muster.internal.launcher.Main;
import io.muster.internal.launcher.program.Jvm;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * A process for a test to start, as in {@code Command.ranks(4, Sum.class).run().assertSuccess().lines()}. JVMs get the
 * class path of the tests, so any test class with a main method can be a rank.
 */
public final class Command {
    static final List<String> QUICK_START = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");

    private final ProcessBuilder builder;
    private Duration deadline = Duration.ofMinutes(2);

    private Command(List<String> words) {
        builder = new ProcessBuilder(new ArrayList<>(words));
        builder.environment().put("LC_ALL", "C.UTF-8");
    }

    /** Any program. Here and below, a word is the string value of its object. */
    public static Command of(Object... words) {
        return new Command(List.of()).with(words);
    }

    /** A plain JVM, with the options that the library needs. */
    public static Command java(Class<?> mainClass, Object... arguments) {
        return of(Jvm.executable())
                .with(QUICK_START.toArray())
                .with(Jvm.ACCESS_OPTIONS.toArray())
                .with(ClassData.OPTIONS.toArray())
                .with(mainClass.getName())
                .with(arguments);
    }

    /** {@code muster ARGUMENTS}. */
    public static Command muster(Object... arguments) {
        return java(Main.class, arguments);
    }

    /** {@code muster run -n RANKS OPTIONS MAIN_CLASS}; {@link #with} adds the program's arguments. */
    public static Command ranks(int ranks, Class<?> mainClass, Object... options) {
        return muster("run", "-n", ranks)
                .with(QUICK_START.toArray())
                .with(options)
                .with(mainClass.getName());
    }

    /** The root of the source tree. */
    public static Path projectRoot() {
        Path directory = Path.of("").toAbsolutePath();
        while (!Files.exists(directory.resolve("bin/muster"))) directory = directory.getParent();
        return directory;
    }

    /** Adds words at the end. */
    public Command with(Object... words) {
        for (Object word : words) builder.command().add(String.valueOf(word));
        return this;
    }

    /** Gives the JVM that this command starts a system property. */
    public Command property(String name, Object value) {
        builder.command().add(1, "-D" + name + "=" + value);
        return this;
    }

    /** Adds words at the start, such as {@code unshare --pid}. */
    public Command under(String... words) {
        builder.command().addAll(0, List.of(words));
        return this;
    }

    public Command env(String name, Object value) {
        builder.environment().put(name, String.valueOf(value));
        return this;
    }

    public Command directory(Path directory) {
        builder.directory(directory.toFile());
        return this;
    }

    /** Without this, the input is a pipe that stays open and empty. */
    public Command input(Path file) {
        builder.redirectInput(file.toFile());
        return this;
    }

    /** How long after its start any wait for the process fails the test; two minutes unless set. */
    public Command deadline(Duration limit) {
        deadline = limit;
        return this;
    }

    public Running start() {
        try {
            return new Running(String.join(" ", builder.command()), builder.start(), deadline);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Starts the process and waits for its end. */
    public Result run() {
        try (Running running = start()) {
            return running.await();
        }
    }
}
