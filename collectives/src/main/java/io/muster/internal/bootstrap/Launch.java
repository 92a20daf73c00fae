package io.muster.internal.bootstrap;

import io.muster.internal.health.Failure;
import io.muster.internal.settings.Settings;
import io.muster.internal.text.Excerpt;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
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
    /** Slurm numbers its own steps, such as an interactive shell, from here up, and may print them as negative. */
    private static final long FIRST_SPECIAL_STEP = 0xFFFFFFF0L;

    /** Marks Open MPI's variables as Muster's own, so that a child without the other ones is a world of one. */
    private static final String IMITATION = "OMPI_SET_BY_MUSTER";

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
        boolean imitated = set.has(IMITATION) && !set.has("PMIX_NAMESPACE");
        if (set.has("OMPI_COMM_WORLD_RANK") && !imitated) return Optional.of(openMpi(set));
        if (set.has("MPI_LOCALNRANKS")) return Optional.of(mpich(set));
        // A batch script has SLURM_PROCID and SLURM_NTASKS too, though it is one process. It is in no step.
        if (set.has("SLURM_STEP_NUM_TASKS") && !isSpecialStep(set)) {
            return Optional.of(slurm(set));
        }
        if (set.has("RANK") && set.has("WORLD_SIZE")) return Optional.of(torchrun(set));
        // What remains is incomplete, or from a launcher that only speaks PMI. Neither must pass for a world of one.
        if (set.has("PMI_RANK") || set.has("PMI_SIZE")) return Optional.of(mpich(set));
        if (set.has("OMPI_COMM_WORLD_SIZE") && !imitated) return Optional.of(openMpi(set));
        if (set.has("MUSTER_RANK") || set.has("MUSTER_SIZE")) return Optional.of(muster(set));
        if (set.has("MASTER_ADDR") && (set.has("RANK") || set.has("WORLD_SIZE"))) return Optional.of(torchrun(set));
        if (set.has("PMIX_RANK") && !set.has("SLURM_STEP_ID")) {
            throw new IllegalArgumentException("PMIX_RANK is set, but PMIx gives the size of a job in no variable. Set"
                    + " RANK and WORLD_SIZE, or unset PMIX_RANK to run as a world of one.");
        }
        return Optional.empty();
    }

    /** What programs written for Open MPI read of their environment. */
    public static Map<String, String> variablesOfMpirun(int rank, int size, int localRank, int localSize) {
        return Map.of(
                "OMPI_COMM_WORLD_RANK",
                Integer.toString(rank),
                "OMPI_COMM_WORLD_SIZE",
                Integer.toString(size),
                "OMPI_COMM_WORLD_LOCAL_RANK",
                Integer.toString(localRank),
                "OMPI_COMM_WORLD_LOCAL_SIZE",
                Integer.toString(localSize),
                "OMPI_COMM_WORLD_NODE_RANK",
                Integer.toString(localRank),
                "OMPI_UNIVERSE_SIZE",
                Integer.toString(size),
                IMITATION,
                "true");
    }

    /** Whether a process with these variables is a rank of a job on several machines, as far as they tell. */
    public static boolean isOnSeveralNodes(Map<String, String> environment) {
        try {
            return detect(environment).filter(launch -> launch.spansNodes).isPresent();
        } catch (IllegalArgumentException incomplete) {
            return false;
        }
    }

    /** What to add to the message of a join that failed, if this process may only have inherited its rank. */
    String inheritanceAdvice() {
        // Those by which the launcher is known, then the rank and the size.
        List<String> variables = switch (launcher) {
            case "torchrun" -> List.of("TORCHELASTIC_RUN_ID", "RANK", "WORLD_SIZE");
            case "mpirun" -> List.of("PMIX_NAMESPACE", "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE");
            case "mpiexec" -> List.of("MPI_LOCALNRANKS", "PMI_RANK", "PMI_SIZE");
            case "srun" -> List.of("SLURM_STEP_ID", "SLURM_PROCID", "SLURM_STEP_NUM_TASKS");
            default -> List.of("MUSTER_JOB", "MUSTER_RANK", "MUSTER_SIZE");
        };
        Optional<ProcessHandle> parent = ProcessHandle.current().parent();
        String setter = variables.get(1) + "=" + rank + "\0";
        return parent.isEmpty() || !wasStartedWith(parent.get(), setter)
                ? ""
                : " This process has inherited " + String.join(", ", variables) + " from its parent. If that is rank "
                        + rank + " itself, remove them from the environment of the processes that it starts.";
    }

    private static boolean isSpecialStep(Variables set) {
        return set.text("SLURM_STEP_ID").matches("-\\d+|batch|extern|interactive")
                || set.number("SLURM_STEP_ID") >= FIRST_SPECIAL_STEP;
    }

    private static Launch muster(Variables set) {
        int size = set.size("MUSTER_SIZE");
        return new Launch("muster run", set.text("MUSTER_JOB"), set.rank("MUSTER_RANK", size), size, false);
    }

    private static Launch torchrun(Variables set) {
        int size = set.size("WORLD_SIZE");
        boolean spans = set.isBelow("LOCAL_WORLD_SIZE", size);
        // A script that sets only RANK and WORLD_SIZE may give each rank a container.
        boolean together = !spans && (set.has("TORCHELASTIC_RUN_ID") || set.has("LOCAL_WORLD_SIZE"));
        // The run ID is "none" unless the user gives one, but no two jobs of a container share the store's port.
        String job = "torchrun-" + set.textOr("TORCHELASTIC_RUN_ID", "none") + "-" + set.textOr("MASTER_PORT", "0")
                + (together ? container(set, "net", "pid") : "");
        return new Launch("torchrun", job, set.rank("RANK", size), size, spans);
    }

    /** Its ranks often have process namespaces of their own, but need its network to reach it. */
    private static Launch openMpi(Variables set) {
        int size = set.size("OMPI_COMM_WORLD_SIZE");
        boolean spans = set.isBelow("OMPI_COMM_WORLD_LOCAL_SIZE", size);
        String job = "mpirun-" + set.textOr("PMIX_NAMESPACE", "job") + (spans ? "" : container(set, "net"));
        return new Launch("mpirun", job, set.rank("OMPI_COMM_WORLD_RANK", size), size, spans);
    }

    /** MPICH names the job only over PMI. On one node its proxy process stands for it; across nodes, the rendezvous. */
    private static Launch mpich(Variables set) {
        int size = set.size("PMI_SIZE");
        boolean spans = set.has("MPI_LOCALNRANKS")
                ? set.isBelow("MPI_LOCALNRANKS", size)
                : set.isBelow("PMI_LOCAL_SIZE", size) || set.has(Settings.RENDEZVOUS.variable());
        String job = "mpiexec-" + (spans ? "job" : firstAncestorWithout("PMI_RANK=") + container(set, "pid"));
        return new Launch("mpiexec", job, set.rank("PMI_RANK", size), size, spans);
    }

    private static Launch slurm(Variables set) {
        int size = set.size("SLURM_STEP_NUM_TASKS");
        String job = "slurm-" + set.text("SLURM_JOB_ID") + "." + set.text("SLURM_STEP_ID");
        boolean spans = set.number("SLURM_STEP_NUM_NODES") > 1;
        return new Launch("srun", job, set.rank("SLURM_PROCID", size), size, spans);
    }

    /**
     * Ports and process IDs repeat between containers, which may share a directory, but the numbers of their namespaces
     * do not. A rendezvous keeps jobs apart by itself, and may join ranks of several containers.
     */
    private static String container(Variables set, String... namespaces) {
        StringBuilder numbers = new StringBuilder();
        for (int i = 0; i < namespaces.length && !set.has(Settings.RENDEZVOUS.variable()); i++) {
            try {
                Object inode = Files.getAttribute(Path.of("/proc/self/ns", namespaces[i]), "unix:ino");
                numbers.append('-').append(Long.toHexString((Long) inode));
            } catch (IOException ignored) {
                // This kernel has no such namespaces.
            }
        }
        return numbers.toString();
    }

    /** The process that set the variable, however many wrapper scripts lie between it and this one. */
    private static long firstAncestorWithout(String entry) {
        Optional<ProcessHandle> ancestor = ProcessHandle.current().parent();
        while (ancestor.isPresent() && wasStartedWith(ancestor.get(), entry)) {
            ancestor = ancestor.get().parent();
        }
        return ancestor.map(ProcessHandle::pid).orElse(0L);
    }

    /** Whether an entry of its environment begins so. */
    private static boolean wasStartedWith(ProcessHandle process, String entry) {
        try {
            byte[] variables = Files.readAllBytes(Path.of("/proc/" + process.pid(), "environ"));
            return ("\0" + new String(variables, StandardCharsets.ISO_8859_1)).contains("\0" + entry);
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
            return new IllegalArgumentException("the environment variable " + name + " cannot be "
                    + Excerpt.quoted(text(name)) + ": expected " + expected + ".");
        }
    }
}
