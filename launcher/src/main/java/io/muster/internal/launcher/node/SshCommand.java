package io.muster.internal.launcher.node;

import io.muster.internal.launcher.program.Jvm;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The command that starts an {@link Agent}. It holds Muster's own paths and nothing of the job. */
public final class SshCommand {
    /** Never prompts, and gives up on a host that does not answer. */
    public static final String DEFAULT = "ssh -T -o BatchMode=yes -o ConnectTimeout=30 -o ServerAliveInterval=15";

    /** Runs the launcher's own java where the host has it, or else that of JAVA_HOME or PATH there. */
    private static final String FIND_JAVA =
            "j=$1; shift; [ -x \"$j\" ] || j=${JAVA_HOME:+$JAVA_HOME/bin/}java; exec \"$j\" \"$@\"";

    private SshCommand() {}

    /**
     * The shell splits {@code ssh} into words, as it does with git's GIT_SSH_COMMAND. It must outlast a signal to the
     * launcher's process group, to bring the ranks' last output and their recordings.
     */
    static List<String> of(String ssh, String destination) {
        return List.of(
                "/bin/sh",
                "-c",
                "trap '' INT USR1 USR2; exec " + ssh + " \"$@\"",
                "muster",
                destination,
                remoteCommand());
    }

    private static String remoteCommand() {
        List<String> words = new ArrayList<>(List.of("env"));
        // A login without a terminal often has the C locale, in which a JVM mangles all but ASCII in arguments.
        if ("UTF-8".equals(System.getProperty("native.encoding"))) words.add("LC_ALL=C.UTF-8");
        words.addAll(List.of("/bin/sh", "-c", FIND_JAVA, "muster", Jvm.executable()));
        words.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"));
        words.addAll(Jvm.ACCESS_OPTIONS);
        words.addAll(List.of("-cp", Jvm.classPath(List.of()), Agent.class.getName()));
        return "exec " + words.stream().map(SshCommand::quote).collect(Collectors.joining(" "));
    }

    static String quote(String word) {
        return "'" + word.replace("'", "'\\''") + "'";
    }
}
