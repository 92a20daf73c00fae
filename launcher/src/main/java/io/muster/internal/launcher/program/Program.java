package io.muster.internal.launcher.program;

import io.muster.internal.settings.Settings;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What each rank runs.
 *
 * @param classPath the user's entries; Muster's own follow them
 * @param compiled a jar of the classes compiled from a source file, or no bytes
 */
public record Program(
        String mainClass,
        List<String> classPath,
        byte[] compiled,
        List<String> jvmOptions,
        List<String> arguments,
        Dialect dialect)
        implements Serializable {

    /** How a JVM option that gives a setting begins. */
    public static final String SETTING_PREFIX = "-Dmuster.";

    public Program {
        classPath = List.copyOf(classPath);
        jvmOptions = List.copyOf(jvmOptions);
        arguments = List.copyOf(arguments);
    }

    /** A main class on Muster's own class path. */
    public static Program of(Class<?> mainClass, List<String> arguments) {
        return new Program(mainClass.getName(), List.of(), new byte[0], List.of(), arguments, Dialect.OPENMPI);
    }

    /** The settings of a rank with this environment. Throws {@link IllegalArgumentException} if one is bad. */
    public Settings settingsOver(Map<String, String> environment) {
        Map<String, String> settings = new HashMap<>();
        for (String option : jvmOptions) {
            if (!option.startsWith(SETTING_PREFIX)) continue;
            String[] parts = option.substring(SETTING_PREFIX.length()).split("=", 2);
            settings.put(parts[0], parts.length == 2 ? parts[1] : "");
        }
        return new Settings(settings, System::getProperty, environment);
    }

    /** Adds JVM options after the present ones, so that they win. */
    public Program withJvmOptions(List<String> more) {
        List<String> all = new ArrayList<>(jvmOptions);
        all.addAll(more);
        return new Program(mainClass, classPath, compiled, all, arguments, dialect);
    }
}
