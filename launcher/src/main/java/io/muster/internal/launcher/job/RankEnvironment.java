package io.muster.internal.launcher.job;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The variables from which {@code Muster.join()} learns of its job. The node adds MUSTER_RANK. */
final class RankEnvironment {
    private static final int NAME_BYTES = 6;
    private static final int SECRET_BYTES = 32;

    private RankEnvironment() {}

    /** A job on one host has no {@code rendezvous}, and needs no secret. */
    static Map<String, String> of(int size, @Nullable String rendezvous) throws IOException {
        Map<String, String> variables = new HashMap<>();
        // Settings must agree on all hosts, and ssh carries no variables over.
        System.getenv().forEach((name, value) -> {
            if (name.startsWith("MUSTER_")) variables.put(name, value);
        });
        variables.put("MUSTER_SIZE", Integer.toString(size));
        variables.put("MUSTER_JOB", "job-" + ProcessHandle.current().pid() + "-" + randomHex(NAME_BYTES));
        if (rendezvous != null) {
            variables.putIfAbsent("MUSTER_RENDEZVOUS", rendezvous);
            variables.put("MUSTER_SECRET", randomHex(SECRET_BYTES));
        }
        return variables;
    }

    /** The source that SecureRandom uses too, without the time it takes to load the security providers. */
    private static String randomHex(int bytes) throws IOException {
        try (InputStream in = new FileInputStream("/dev/urandom")) {
            return HexFormat.of().formatHex(in.readNBytes(bytes));
        }
    }
}
