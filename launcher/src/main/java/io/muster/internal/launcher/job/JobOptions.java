package io.muster.internal.launcher.job;

import io.muster.internal.launcher.hosts.Host;
import io.muster.internal.launcher.hosts.HostList;
import io.muster.internal.launcher.hosts.Placement;
import io.muster.internal.launcher.node.RankOptions;
import io.muster.internal.launcher.node.SshCommand;
import io.muster.internal.launcher.program.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every subcommand that starts ranks: a picocli mixin. */
@SuppressWarnings("FieldCanBeFinal") // picocli sets the fields
public final class JobOptions {
    enum Binding {
        NONE,
        CORE
    }

    @Option(
            names = {"-n", "-np", "--ranks"},
            paramLabel = "N",
            description = "The number of ranks. With hosts, the default is one for each slot.")
    private @Nullable Integer ranks;

    @Option(names = "--set", paramLabel = "NAME=VALUE", description = "Give every rank a setting. May be repeated.")
    private Map<String, String> settings = new LinkedHashMap<>();

    @Option(
            names = "--bind",
            paramLabel = "none|core",
            description = "With core, bind each rank's main thread to one CPU. Default: none.")
    private Binding binding = Binding.NONE;

    @Option(names = "--hosts", paramLabel = "HOST[:SLOTS],...", description = "Run on these hosts.")
    private @Nullable String hosts;

    @Option(names = "--hostfile", paramLabel = "FILE", description = "Run on the hosts in this file, one to a line.")
    private @Nullable Path hostfile;

    @Option(names = "--ssh", paramLabel = "COMMAND", description = "Reach other hosts with this in place of ssh.")
    private String ssh = SshCommand.DEFAULT;

    /** Whether the number of ranks follows from the options. */
    public boolean givesRanks() {
        return ranks != null || hosts != null || hostfile != null;
    }

    /** Where the ranks run. There are {@code defaultRanks} of them unless {@link #givesRanks}. */
    public List<Placement> placements(int defaultRanks) throws IOException {
        if (ranks != null && ranks < 1) throw new IllegalArgumentException("-n must be at least 1, not " + ranks);
        if (hosts != null && hostfile != null) {
            throw new IllegalArgumentException("give either --hosts or --hostfile, not both");
        }
        if (hosts != null) return place(HostList.parse(hosts));
        if (hostfile != null) return place(HostList.read(hostfile));
        return Placement.here(ranks == null ? defaultRanks : ranks);
    }

    private List<Placement> place(List<Host> named) throws IOException {
        return Placement.on(named, ranks == null ? Placement.slots(named) : ranks);
    }

    /** The job that runs the program on these {@link #placements} with the other options. */
    public JobSpec job(List<Placement> placements, Program program) {
        if (ssh.isBlank()) throw new IllegalArgumentException("--ssh needs a command, as in --ssh 'ssh -p 2222'");
        return new JobSpec(program, placements, RankOptions.plain(binding == Binding.CORE), ssh, false, 0)
                .withSettings(settings);
    }
}
