package io.muster.internal.bootstrap;

import io.muster.internal.health.Failure;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * What the program that started this process says about its job.
 *
 * @param launcher its name, for messages
 * @param job the same for all ranks of the job, and different from other jobs that run at the same time
 * @param spansNodes whether the job is known to have ranks on other machines
 */
public record Launch(String launcher, String job, int rank, int size, boolean spansNodes) {
    /** Slurm numbers its own steps, such as an interactive shell, from here up. */
    private static final long FIRST_SPECIAL_STEP = 0xFFFFFFF0L;

    private static final Map<String, AtomicInteger> JOINS = new ConcurrentHashMap<>();
    private static final AtomicLong FIRST_THREAD = new AtomicLong();
    private static final AtomicBoolean WARNED = new AtomicBoolean();

    /** Without a launcher, the process is a world of one. */
    public static Launch of(Map<String, String> environment) {
        return detect(environment)
                .orElseGet(() -> new Launch(
                        "nothing", "alone-" + ProcessHandle.current().pid() + "-" + System.nanoTime(), 0, 1, false));
    }

    /**
     * The group name for the next join of the whole job under a name, which may be empty. All ranks make the joins of
     * one name in the same order, and so get the same group names.
     */
    public String nextGroupName(String name) {
        if (name.isEmpty()) {
            warnOfSecondThread();
        }
        int earlier =
                JOINS.computeIfAbsent(name, unknown -> new AtomicInteger()).getAndIncrement();
        // The name comes last and behind a mark of its own, so that no name spells another's number.
        return job + (earlier == 0 ? "" : "." + earlier) + (name.isEmpty() ? "" : "_" + name);
    }

    private void warnOfSecondThread() {
        long thread = Thread.currentThread().getId();
        boolean second = !FIRST_THREAD.compareAndSet(0, thread) && FIRST_THREAD.get() != thread;
        if (second && size > 1 && !WARNED.getAndSet(true)) {
            System.getLogger("io.muster")
                    .log(
                            System.Logger.Level.WARNING,
                            "Two threads of rank " + rank
                                    + " have joined the job without a name. Such joins pair by their order, which"
                                    + " may differ between ranks. Give each thread a dup() of one join, or"
                                    + " use Muster.world().name(...).join().");
        }
    }

    Failure needsRendezvous() {
        return new Failure(
                Failure.Kind.REFUSED,
                Failure.NO_RANK,
                launcher + " has spread this job over several nodes, so its ranks need a place to meet. Set"
                        + " rendezvous (MUSTER_RENDEZVOUS) to HOST:PORT on the node of rank 0, and secret-file"
                        + " (MUSTER_SECRET_FILE) to a file of random bytes that every node can read.");
    }

    /**
     * Reads the variables of the innermost launcher. A process inherits those of the outer ones too: {@code mpirun}
     * starts its helpers with {@code srun}, and {@code torchrun} is often started by either.
     */
    static Optional<Launch> detect(Map<String, String> environment) {
        Variables set = new Variables(environment);
        if (set.has("MUSTER_JOB")) return Optional.of(muster(set));
        if (set.has("TORCHELASTIC_RUN_ID")) return Optional.of(torchrun(set));
        if (set.has("OMPI_COMM_WORLD_RANK")) return Optional.of(openMpi(set));
        if (set.has("MPI_LOCALNRANKS")) return Optional.of(mpich(set));
        // A batch script has SLURM_PROCID and SLURM_NTASKS too, though it is one process. It is in no step.
        if (set.has("SLURM_STEP_NUM_TASKS") && set.number("SLURM_STEP_ID") < FIRST_SPECIAL_STEP) {
            return Optional.of(slurm(set));
        }
        if (set.has("RANK") && set.has("WORLD_SIZE")) return Optional.of(torchrun(set));
        return Optional.empty();
    }

    private static Launch muster(Variables set) {
        int size = set.size("MUSTER_SIZE");
        return new Launch("muster run", set.text("MUSTER_JOB"), set.rank("MUSTER_RANK", size), size, false);
    }

    private static Launch torchrun(Variables set) {
        int size = set.size("WORLD_SIZE");
        // The run ID is "none" unless the user gives one, but no two jobs share the store's port.
        String job = "torchrun-" + set.textOr("TORCHELASTIC_RUN_ID", "none") + "-" + set.textOr("MASTER_PORT", "0");
        return new Launch("torchrun", job, set.rank("RANK", size), size, set.isBelow("LOCAL_WORLD_SIZE", size));
    }

    private static Launch openMpi(Variables set) {
        int size = set.size("OMPI_COMM_WORLD_SIZE");
        boolean spans = set.isBelow("OMPI_COMM_WORLD_LOCAL_SIZE", size);
        String job = "mpirun-" + set.textOr("PMIX_NAMESPACE", "job");
        return new Launch("mpirun", job, set.rank("OMPI_COMM_WORLD_RANK", size), size, spans);
    }

    /** MPICH names the job only over PMI. On one node its proxy process stands for it; across nodes, the rendezvous. */
    private static Launch mpich(Variables set) {
        int size = set.size("PMI_SIZE");
        boolean spans = set.isBelow("MPI_LOCALNRANKS", size);
        String job = "mpiexec-" + (spans ? "job" : firstAncestorWithout("MPI_LOCALNRANKS"));
        return new Launch("mpiexec", job, set.rank("PMI_RANK", size), size, spans);
    }

    private static Launch slurm(Variables set) {
        int size = set.size("SLURM_STEP_NUM_TASKS");
        String job = "slurm-" + set.text("SLURM_JOB_ID") + "." + set.text("SLURM_STEP_ID");
        return new Launch("srun", job, set.rank("SLURM_PROCID", size), size, set.number("SLURM_STEP_NUM_NODES") > 1);
    }

    /** The process that set the variable, however many wrapper scripts lie between it and this one. */
    private static long firstAncestorWithout(String variable) {
        Optional<ProcessHandle> ancestor = ProcessHandle.current().parent();
        while (ancestor.isPresent() && wasStartedWith(ancestor.get(), variable)) {
            ancestor = ancestor.get().parent();
        }
        return ancestor.map(ProcessHandle::pid).orElse(0L);
    }

    private static boolean wasStartedWith(ProcessHandle process, String variable) {
        try {
            byte[] variables = Files.readAllBytes(Path.of("/proc/" + process.pid(), "environ"));
            return ("\0" + new String(variables, StandardCharsets.ISO_8859_1)).contains("\0" + variable + "=");
        } catch (IOException anotherUsers) {
            return false;
        }
    }

    private record Variables(Map<String, String> environment) {
        boolean has(String name) {
            return !textOr(name, "").isEmpty();
        }

        String textOr(String name, String fallback) {
            return environment.getOrDefault(name, fallback).strip();
        }

        String text(String name) {
            if (has(name)) return textOr(name, "");
            throw new IllegalArgumentException("a launcher seems to have started this process, but the variable " + name
                    + " is not set. Set it, or unset the launcher's other variables to run as a world of one.");
        }

        long number(String name) {
            if (text(name).matches("\\d{1,18}")) return Long.parseLong(text(name));
            throw invalid(name, "a whole number");
        }

        int size(String name) {
            if (number(name) < 1 || number(name) > Integer.MAX_VALUE) throw invalid(name, "a number of ranks from 1");
            return (int) number(name);
        }

        int rank(String name, int size) {
            if (number(name) >= size) throw invalid(name, "a rank from 0 to " + (size - 1));
            return (int) number(name);
        }

        boolean isBelow(String name, int size) {
            return has(name) && number(name) < size;
        }

        private IllegalArgumentException invalid(String name, String expected) {
            return new IllegalArgumentException(
                    "the environment variable " + name + " cannot be '" + text(name) + "': expected " + expected + ".");
        }
    }
}
