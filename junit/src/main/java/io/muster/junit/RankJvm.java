package io.muster.junit;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.NotSerializableException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.net.URLClassLoader;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/**
 * A rank that is a process. It has JUnit run the one test again, so that all extensions work, and there plays its own
 * rank only. Files in the group's directory carry the properties to it, and its output and outcome back.
 */
final class RankJvm {
    /** Set in a rank's JVM. */
    private static volatile @Nullable RankJvm self;

    private final int rank;
    private final Path directory;
    private final List<RankFailure> failures = new CopyOnWriteArrayList<>();

    private RankJvm(int rank, Path directory) {
        this.rank = rank;
        this.directory = directory;
    }

    /** In the test's JVM this starts the ranks. In each of those it runs the body. */
    static void run(Ranks ranks, String testId, Ranks.Body body) {
        RankJvm own = self;
        if (own == null) {
            ranks.launch((rank, directory, failures) -> new RankJvm(rank, directory).supervise(testId, failures));
        } else {
            ranks.runRank(own.rank, own.directory, body, own.failures::add);
        }
    }

    /** Takes the rank, the directory and the test's unique ID. */
    public static void main(String[] args) throws IOException {
        RankJvm own = new RankJvm(Integer.parseInt(args[0]), Path.of(args[1]));
        self = own;
        ProcessHandle.current().parent().ifPresent(RankJvm::endWith);
        Properties inherited = new Properties();
        try (InputStream in = Files.newInputStream(own.file("properties"))) {
            inherited.load(in);
        }
        inherited.forEach(System.getProperties()::putIfAbsent);
        own.runTest(args[2]);
        own.writeOutcome();
        System.exit(0);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Nothing follows a halt.
    private static void endWith(ProcessHandle parent) {
        parent.onExit().thenRun(() -> Runtime.getRuntime().halt(1));
    }

    private void runTest(String testId) {
        SummaryGeneratingListener listener = new SummaryGeneratingListener();
        // The reports are the test's own JVM's to write.
        LauncherFactory.create(LauncherConfig.builder()
                        .enableTestExecutionListenerAutoRegistration(false)
                        .build())
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(DiscoverySelectors.selectUniqueId(testId))
                                .build(),
                        listener);
        TestExecutionSummary summary = listener.getSummary();
        summary.getFailures().forEach(failure -> failures.add(new RankFailure(rank, failure.getException())));
        if (summary.getTestsSucceededCount() == 0) {
            failures.add(new RankFailure(rank, new AssertionError("its JVM did not run " + testId + " to the end.")));
        }
    }

    private void writeOutcome() throws IOException {
        RankFailure first = failures.isEmpty() ? null : failures.get(0);
        try {
            write(first);
        } catch (NotSerializableException e) {
            RankFailure failure = Objects.requireNonNull(first);
            AssertionError copy = new AssertionError(failure.thrown().toString());
            copy.setStackTrace(failure.thrown().getStackTrace());
            write(new RankFailure(rank, copy, failure.nanoTime()));
        }
    }

    private void write(@Nullable RankFailure outcome) throws IOException {
        try (ObjectOutputStream out = new ObjectOutputStream(Files.newOutputStream(file("outcome")))) {
            out.writeObject(outcome);
        }
    }

    private void supervise(String testId, Consumer<RankFailure> outcomes) {
        try {
            int status = runProcess(testId);
            if (status != 0 || !Files.exists(file("outcome"))) {
                throw new AssertionError("its JVM exited with status " + status + " before the test had ended.");
            }
            try (ObjectInputStream in = new ObjectInputStream(Files.newInputStream(file("outcome")))) {
                if (in.readObject() instanceof RankFailure failure) {
                    outcomes.accept(failure);
                }
            }
        } catch (IOException | ClassNotFoundException | InterruptedException e) {
            outcomes.accept(new RankFailure(rank, e));
        }
    }

    private int runProcess(String testId) throws IOException, InterruptedException {
        try (OutputStream out = Files.newOutputStream(file("properties"))) {
            System.getProperties().store(out, null);
        }
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        // A debugger's port is taken.
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(option -> !option.startsWith("-agentlib:jdwp") && !option.startsWith("-Xrunjdwp"))
                .forEach(command::add);
        command.addAll(List.of(RankJvm.class.getName(), Integer.toString(rank), directory.toString(), testId));
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(file("out").toFile());
        // Their options are among the JVM's arguments already.
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        builder.environment().put("CLASSPATH", classPath());
        Process process = builder.start();
        try {
            process.getOutputStream().close();
            return process.waitFor();
        } finally {
            process.destroyForcibly().onExit().join();
            new String(Files.readAllBytes(file("out")), Charset.defaultCharset())
                    .lines()
                    .forEach(line -> System.out.println("[" + rank + "] " + line));
        }
    }

    /** JUnit's console launcher loads the tests through a loader of its own. */
    private static String classPath() {
        List<String> entries = new ArrayList<>(List.of(System.getProperty("java.class.path")));
        if (Thread.currentThread().getContextClassLoader() instanceof URLClassLoader loader) {
            Arrays.stream(FileUtils.toFiles(loader.getURLs()))
                    .map(File::getPath)
                    .forEach(entries::add);
        }
        return String.join(File.pathSeparator, entries);
    }

    private Path file(String kind) {
        return directory.resolve("rank-" + rank + "." + kind);
    }
}
