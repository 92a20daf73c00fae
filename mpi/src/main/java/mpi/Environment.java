package mpi;

import io.muster.MusterException;
import io.muster.mpi.internal.MpiProcess;
import io.muster.mpi.internal.PendingError;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The process's state between its start and its end as a rank. */
final class Environment {
    private static final List<String> THREAD_LEVELS = List.of("SINGLE", "FUNNELED", "SERIALIZED", "MULTIPLE");

    private static volatile @Nullable Environment current;
    private static boolean stopped;

    final MpiProcess process;
    final int threadLevel;
    final long startNanos = System.nanoTime();

    private Environment(MpiProcess process, int threadLevel) {
        this.process = process;
        this.threadLevel = threadLevel;
    }

    static void start(String @Nullable [] arguments, int threadLevel) throws MPIException {
        if (hasStarted()) {
            throw new MPIException("MPI is already initialized.");
        }
        MpiProcess process;
        try {
            process = new MpiProcess();
        } catch (MusterException e) {
            throw new MPIException(MPI.ERR_OTHER, e);
        }
        current = new Environment(process, threadLevel);
        Context all = new Context(process, process.world, process.worldRanks(), MPI.ERRORS_ARE_FATAL);
        all.name = "MPI_COMM_WORLD";
        all.attributes.predefine(all.size);
        MPI.COMM_WORLD.context = all;
        Context self = all.subset(all.rank);
        self.name = "MPI_COMM_SELF";
        MPI.COMM_SELF.context = self;
        MPI.INFO_ENV.addAll(describe(arguments, all.size, threadLevel));
    }

    private static Info describe(String @Nullable [] arguments, int ranks, int threadLevel) throws MPIException {
        String arch = System.getProperty("os.arch");
        Map<String, String> entries = new LinkedHashMap<>();
        entries.put("arch", arch.equals("amd64") ? "x86_64" : arch);
        entries.put("host", hostName());
        entries.put("maxprocs", String.valueOf(ranks));
        entries.put("wdir", System.getProperty("user.dir"));
        entries.put("command", "java");
        if (arguments != null && arguments.length > 0) {
            entries.put("argv", String.join(" ", arguments));
        }
        entries.put("soft", String.valueOf(ranks));
        entries.put("thread_level", "MPI_THREAD_" + THREAD_LEVELS.get(threadLevel));
        entries.put("mpi_initial_errhandler", "mpi_errors_are_fatal");
        return new Info(entries);
    }

    /** The barrier keeps this rank moving data until every receiver has what it wants, from freed requests too. */
    static void stop() throws MPIException {
        MPI.COMM_WORLD.barrier();
        get().process.world.close();
        stopped = true;
        current = null;
    }

    static boolean hasStarted() {
        return current != null || stopped;
    }

    static boolean hasStopped() {
        return stopped;
    }

    static Environment get() throws MPIException {
        Environment environment = current;
        if (environment == null) {
            throw new MPIException(stopped ? "MPI is finalized." : "MPI is not initialized.");
        }
        return environment;
    }

    /** Handles an error that belongs to no communicator. It is fatal unless the world or self says otherwise. */
    static MPIException raise(RuntimeException problem) throws MPIException {
        Errhandler ofWorld = MPI.COMM_WORLD.getErrhandler();
        return (ofWorld == MPI.ERRORS_RETURN ? ofWorld : MPI.COMM_SELF.getErrhandler()).handle(problem);
    }

    static MPIException raise(int errorClass, String message) throws MPIException {
        return raise(new PendingError(errorClass, message));
    }

    /** Runs a step that belongs to no communicator. */
    static <T extends @Nullable Object> T guarded(Supplier<T> step) throws MPIException {
        try {
            return step.get();
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    /** Ends the process, after an error that is fatal. */
    static void fail(String reason, int code) {
        Environment environment = current;
        if (environment != null) {
            environment.process.fail(reason, code);
        }
        System.exit(MpiProcess.statusOf(code));
    }

    static void abort(int code) {
        Environment environment = current;
        if (environment != null) {
            environment.process.abort(code);
        }
        System.exit(MpiProcess.statusOf(code));
    }

    static String hostName() throws MPIException {
        try {
            return MpiProcess.hostName();
        } catch (IOException e) {
            throw new MPIException(e);
        }
    }
}
