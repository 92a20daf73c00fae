package io.muster.internal.launcher.job;

import io.muster.internal.launcher.hosts.Host;
import io.muster.internal.launcher.hosts.HostList;
import io.muster.internal.launcher.hosts.Placement;
import io.muster.internal.launcher.node.RankOptions;
import io.muster.internal.launcher.node.SshCommand;
import io.muster.internal.launcher.program.Program;
import io.muster.internal.launcher.rank.Binding;
import io.muster.internal.text.Excerpt;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options of every subcommand that starts ranks: a picocli mixin. */
@SuppressWarnings("FieldCanBeFinal") // picocli sets the fields
public final class JobOptions {
    /** Also takes mpirun's names for a cache and a socket. */
    static final class BindingConverter implements ITypeConverter<Binding> {
        @Override
        public Binding convert(String text) {
            return switch (text.strip().toLowerCase(Locale.ROOT)) {
                case "none" -> Binding.NONE;
                case "core" -> Binding.CORE;
                case "cache", "l3cache" -> Binding.CACHE;
                case "numa" -> Binding.NUMA;
                case "socket", "package" -> Binding.SOCKET;
                default ->
                    throw new TypeConversionException(
                            "expected none, core, cache, numa or socket, not " + Excerpt.quoted(text));
            };
        }
    }

    @Option(names = "--set", paramLabel = "NAME=VALUE", description = "Give every rank a setting. May be repeated.")
    private Map<String, String> settings = new LinkedHashMap<>();

    @Option(
            names = "--bind",
            paramLabel = "PART",
            converter = BindingConverter.class,
            description = "Bind each rank's main thread to a core, a cache, a numa node or a socket. Default: none.")
    private Binding binding = Binding.NONE;

    @Option(names = "--hosts", paramLabel = "HOST[:SLOTS],...", description = "Run on these hosts.")
    private @Nullable String hosts;

    @Option(names = "--hostfile", paramLabel = "FILE", description = "Run on the hosts in this file, one to a line.")
    private @Nullable Path hostfile;

    @Option(names = "--ssh", paramLabel = "COMMAND", description = "Reach other hosts with this in place of ssh.")
    private String ssh = SshCommand.DEFAULT;

    public boolean namesHosts() {
        return hosts != null || hostfile != null;
    }

    /** Where the ranks run. Without a number, there is one for each slot of the hosts, or else the default. */
    public List<Placement> placements(@Nullable Integer ranks, int defaultRanks) throws IOException {
        if (ranks != null && ranks < 1) throw new IllegalArgumentException("-n must be at least 1, not " + ranks);
        if (hosts != null && hostfile != null) {
            throw new IllegalArgumentException("give either --hosts or --hostfile, not both");
        }
        if (hosts != null) return place(HostList.parse(hosts), ranks);
        if (hostfile != null) return place(HostList.read(hostfile), ranks);
        return Placement.here(ranks == null ? defaultRanks : ranks);
    }

    private static List<Placement> place(List<Host> named, @Nullable Integer ranks) throws IOException {
        return Placement.on(named, ranks == null ? Placement.slots(named) : ranks);
    }

    /** The job that runs the program on these {@link #placements} with the other options. */
    public JobSpec job(List<Placement> placements, Program program) {
        if (ssh.isBlank()) throw new IllegalArgumentException("--ssh needs a command, as in --ssh 'ssh -p 2222'");
        return new JobSpec(program, placements, RankOptions.plain(binding), ssh, false, 0).withSettings(settings);
    }
}
