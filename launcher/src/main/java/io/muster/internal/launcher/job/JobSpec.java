package io.muster.internal.launcher.job;

import io.muster.internal.launcher.hosts.Placement;
import io.muster.internal.launcher.node.SshCommand;
import io.muster.internal.launcher.program.Program;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * A job for {@link JobRunner}.
 *
 * @param bind whether each rank's main thread is bound to a CPU
 * @param ssh the command that reaches other hosts
 */
public record JobSpec(Program program, List<Placement> placements, boolean bind, String ssh) {

    public JobSpec {
        // A bad setting is refused once, here, and not by every rank.
        program.settingsOver(System.getenv());
        placements = List.copyOf(placements);
    }

    /** Unbound ranks on this machine. */
    public static JobSpec local(int ranks, Program program) {
        return new JobSpec(program, Placement.here(ranks), false, SshCommand.DEFAULT);
    }

    /** Gives every rank these settings, which win over those given before. */
    public JobSpec withSettings(Map<String, String> settings) {
        List<String> properties = new ArrayList<>();
        settings.forEach((name, value) ->
                properties.add(Program.SETTING_PREFIX + name.strip().toLowerCase(Locale.ROOT) + "=" + value));
        return new JobSpec(program.withJvmOptions(properties), placements, bind, ssh);
    }

    public int size() {
        return placements.stream().mapToInt(Placement::count).sum();
    }
}
