package io.muster.internal.launcher;

import io.muster.internal.settings.Setting;
import io.muster.internal.settings.Settings;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Help;
import picocli.CommandLine.Model.UsageMessageSpec;

/** Lists the settings at the end of the help of a subcommand that takes {@code --set}. */
final class SettingsHelp {
    private SettingsHelp() {}

    static void addTo(CommandLine command) {
        if (command.getCommandSpec().findOption("--set") != null) {
            command.getHelpSectionMap().put(UsageMessageSpec.SECTION_KEY_EXIT_CODE_LIST, SettingsHelp::render);
        }
    }

    private static String render(Help help) {
        Map<String, String> rows = new LinkedHashMap<>();
        rows.put("COLLECTIVE.algorithm", "Forces one of the names that 'muster algorithms' lists.");
        for (Setting<?> setting : Settings.declared()) {
            if (!setting.name().endsWith(".algorithm")) {
                String fallback = setting.fallback().isEmpty() ? "" : " Default: " + setting.fallback() + ".";
                rows.put(setting.name(), setting.meaning() + fallback);
            }
        }
        return help.createHeading(
                        "%nSettings, as --set num-cliques=2, -Dmuster.num-cliques=2 or MUSTER_NUM_CLIQUES=2:%n")
                + help.createTextTable(rows);
    }
}
