package io.muster.internal.launcher.health;

import io.muster.internal.report.GroupStatus;
import io.muster.internal.report.StatusTable;
import io.muster.internal.shm.status.GroupSnapshot;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "status",
        header = "Show what running ranks do, and whom they wait for.",
        description = "It reads your groups on this machine, embedded ones too, and disturbs none. "
                + "The exit status is 1 if JOB is not running.",
        sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli sets the fields
public final class StatusCommand implements Callable<Integer> {
    private static final long WATCH_MILLIS = 1000;
    private static final String CLEAR_SCREEN = "\033[H\033[2J";

    enum Format {
        TABLE,
        JSON
    }

    @Spec
    CommandSpec spec;

    @Parameters(
            arity = "0..1",
            paramLabel = "JOB",
            description = "A group's name or its beginning, or the process ID of a muster run. Default: all.")
    @Nullable
    String job;

    @Option(names = "--watch", description = "Show it again every second, until JOB ends or you interrupt.")
    boolean watch;

    @Option(names = "--format", paramLabel = "table|json", description = "Default: table. JSON is one line a look.")
    Format format = Format.TABLE;

    @Mixin
    DirectoryOption directory;

    private final Set<String> complaints = new LinkedHashSet<>();

    @Override
    public Integer call() throws IOException, InterruptedException {
        Path path = directory.path();
        if (!Files.isDirectory(path) || !Files.isReadable(path)) {
            throw new IllegalArgumentException(
                    path + " is not a directory that you can read. Give the one that the ranks use with --directory.");
        }
        PrintWriter out = spec.commandLine().getOut();
        for (boolean first = true; ; first = false) {
            List<GroupSnapshot> all = GroupSnapshot.in(path, this::complain);
            List<GroupSnapshot> groups = select(all);
            if (job != null && groups.isEmpty()) {
                complain(first ? noSuchJob(path, all) : job + " has ended.");
                return first ? 1 : 0;
            }
            List<GroupStatus> statuses = groups.stream().map(GroupStatus::new).toList();
            if (format == Format.JSON) {
                out.println(StatusJson.of(statuses));
            } else {
                out.print(watch && Ansi.AUTO.enabled() ? CLEAR_SCREEN : first ? "" : "\n");
                out.print(groups.isEmpty() ? "No group of yours runs in " + path + ".\n" : StatusTable.of(statuses));
            }
            if (out.checkError() || !watch) {
                return 0;
            }
            Thread.sleep(WATCH_MILLIS);
        }
    }

    private List<GroupSnapshot> select(List<GroupSnapshot> all) {
        String wanted = job == null ? "" : job;
        return all.stream()
                .filter(group ->
                        group.group().startsWith(wanted) || group.group().startsWith("job-" + wanted + "-"))
                .toList();
    }

    private String noSuchJob(Path path, List<GroupSnapshot> all) {
        String names = all.stream().map(GroupSnapshot::group).collect(Collectors.joining(", "));
        return "no group of yours named " + job + " runs in " + path + ". "
                + (all.isEmpty() ? "Check the user, the machine and --directory." : "There are: " + names + ".");
    }

    private void complain(String complaint) {
        if (complaints.add(complaint)) {
            spec.commandLine().getErr().println("muster: " + StatusTable.printable(complaint));
        }
    }
}
