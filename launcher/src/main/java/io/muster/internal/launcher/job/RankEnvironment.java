package io.muster.internal.launcher.job;

import io.muster.internal.bootstrap.Launch;
import io.muster.internal.launcher.node.RankOptions;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The variables from which {@code Muster.join()} learns of its job. The node adds MUSTER_RANK. */
final class RankEnvironment {
    private static final int NAME_BYTES = 6;
    private static final int SECRET_BYTES = 32;

    private static final String RENDEZVOUS = "MUSTER_RENDEZVOUS";

    /** A copy, by which a launcher that a rank starts tells the job's rendezvous from one that is meant for it. */
    private static final String JOB_RENDEZVOUS = "MUSTER_JOB_RENDEZVOUS";

    private static final List<String> JVM_OPTIONS = List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

    private RankEnvironment() {}

    /** A job on one host has no {@code rendezvous}, and needs no secret. */
    static Map<String, String> of(JobSpec job, int attempt, @Nullable String rendezvous) throws IOException {
        Map<String, String> variables = inherited(job.options());
        variables.put("MUSTER_SIZE", Integer.toString(job.size()));
        variables.put("MUSTER_JOB", "job-" + ProcessHandle.current().pid() + "-" + randomHex(NAME_BYTES));
        variables.put("MUSTER_ATTEMPT", Integer.toString(attempt));
        if (rendezvous != null) {
            if (variables.getOrDefault(RENDEZVOUS, "").isBlank()) variables.put(RENDEZVOUS, rendezvous);
            variables.put("MUSTER_SECRET", randomHex(SECRET_BYTES));
        }
        variables.put(JOB_RENDEZVOUS, variables.getOrDefault(RENDEZVOUS, ""));
        return variables;
    }

    /** What the ranks get from the launcher's own environment and options. */
    static Map<String, String> inherited(RankOptions options) {
        Map<String, String> variables = new HashMap<>();
        // Settings must agree on all hosts, and ssh carries no variables over.
        for (Map.Entry<String, String> variable : System.getenv().entrySet()) {
            String name = variable.getKey();
            if (name.startsWith("MUSTER_") || JVM_OPTIONS.contains(name)) variables.put(name, variable.getValue());
        }
        // Where a rank has started this launcher, the rendezvous is that of the outer job.
        String rendezvous = variables.get(RENDEZVOUS);
        if (rendezvous != null
                && (rendezvous.equals(variables.get(JOB_RENDEZVOUS)) || Launch.isOnSeveralNodes(System.getenv()))) {
            variables.put(RENDEZVOUS, "");
        }
        variables.putAll(options.variables());
        return variables;
    }

    /** The source that SecureRandom uses too, without the time it takes to load the security providers. */
    private static String randomHex(int bytes) throws IOException {
        try (InputStream in = new FileInputStream("/dev/urandom")) {
            return HexFormat.of().formatHex(in.readNBytes(bytes));
        }
    }
}
