package io.muster.internal.launcher.job;

import io.muster.internal.launcher.hosts.Placement;
import io.muster.internal.launcher.node.RankOptions;
import io.muster.internal.launcher.node.SshCommand;
import io.muster.internal.launcher.program.Program;
import io.muster.internal.launcher.rank.Binding;
import io.muster.internal.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * A job for {@link JobRunner}.
 *
 * @param ssh the command that reaches other hosts
 * @param keepsGoing whether the other ranks run on when one fails
 * @param mostRestarts how often the job starts again after it has failed
 */
public record JobSpec(
        Program program,
        List<Placement> placements,
        RankOptions options,
        String ssh,
        boolean keepsGoing,
        int mostRestarts) {
    public JobSpec {
        // A bad setting is refused once, here, and not by every rank.
        program.settingsOver(RankEnvironment.inherited(options));
        placements = List.copyOf(placements);
    }

    /** Unbound ranks on this machine. */
    public static JobSpec local(int ranks, Program program) {
        return new JobSpec(
                program, Placement.here(ranks), RankOptions.plain(Binding.NONE), SshCommand.DEFAULT, false, 0);
    }

    /** Gives every rank these settings, which win over those given before. */
    public JobSpec withSettings(Map<String, String> settings) {
        List<String> properties = new ArrayList<>();
        settings.forEach((name, value) ->
                properties.add(Program.SETTING_PREFIX + name.strip().toLowerCase(Locale.ROOT) + "=" + value));
        return new JobSpec(program.withJvmOptions(properties), placements, options, ssh, keepsGoing, mostRestarts);
    }

    /** The settings that all ranks have. */
    public Settings settings() {
        return program.settingsOver(RankEnvironment.inherited(options));
    }

    public int size() {
        return placements.stream().mapToInt(Placement::count).sum();
    }
}
