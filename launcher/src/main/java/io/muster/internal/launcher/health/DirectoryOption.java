package io.muster.internal.launcher.health;

import io.muster.internal.settings.Settings;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where groups meet: a picocli mixin. */
final class DirectoryOption {
    @Option(
            names = "--directory",
            paramLabel = "PATH",
            description = "Where the ranks meet. Default: the setting directory, which is /dev/shm unless set.")
    @Nullable
    Path given;

    Path path() {
        return given != null ? given : Settings.ofProcess(Map.of()).get(Settings.DIRECTORY);
    }
}
