package io.muster.internal.lab.bench.rank;

import io.muster.internal.lab.bench.MachineInfo;
import io.muster.internal.settings.Settings;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Describes where this rank runs. */
final class MachineProbe {
    private MachineProbe() {}

    static MachineInfo describe(int nodes) throws IOException {
        Settings settings = Settings.ofProcess(Map.of());
        Map<String, String> values = new TreeMap<>(settings.agreedValues());
        settings.find(Settings.RULES).ifPresent(file -> values.put(Settings.RULES.name(), file.toString()));
        values.values().removeIf(String::isEmpty);
        return new MachineInfo(
                cpu(),
                Runtime.getRuntime().availableProcessors(),
                properties("os.name", "os.version", "os.arch"),
                properties("java.vm.name", "java.runtime.version"),
                nodes,
                values);
    }

    /** Kernels for aarch64 give no model name. */
    private static String cpu() throws IOException {
        try (Stream<String> lines = Files.lines(Path.of("/proc/cpuinfo"), StandardCharsets.ISO_8859_1)) {
            return lines.filter(line -> line.startsWith("model name"))
                    .map(line -> line.substring(line.indexOf(':') + 1).strip())
                    .findFirst()
                    .orElseGet(() -> properties("os.arch"));
        }
    }

    private static String properties(String... names) {
        return Arrays.stream(names).map(System::getProperty).collect(Collectors.joining(" "));
    }
}
