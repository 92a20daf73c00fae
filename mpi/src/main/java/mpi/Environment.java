package mpi;

import io.muster.Communicator;
import io.muster.Muster;
import io.muster.MusterException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What exists once in a process, between its start and its end as a rank. */
final class Environment {
    private static @Nullable Environment current;
    private static boolean stopped;

    final Communicator world;
    final int threadLevel;
    final Thread mainThread = Thread.currentThread();
    final long startNanos = System.nanoTime();
    final BufferedSends bufferedSends = new BufferedSends();

    private Environment(Communicator world, int threadLevel) {
        this.world = world;
        this.threadLevel = threadLevel;
    }

    static void start(int threadLevel) throws MPIException {
        if (hasStarted()) {
            throw new MPIException("MPI is already initialized.");
        }
        Communicator world;
        try {
            world = Muster.join();
        } catch (MusterException e) {
            throw new MPIException(MPI.ERR_OTHER, e);
        }
        current = new Environment(world, threadLevel);
        Context all = new Context(world, IntStream.range(0, world.size()).toArray(), MPI.ERRORS_ARE_FATAL);
        all.name = "MPI_COMM_WORLD";
        all.attributes.predefine(world.size());
        MPI.COMM_WORLD.context = all;
        Context self = all.subset(world.rank());
        self.name = "MPI_COMM_SELF";
        MPI.COMM_SELF.context = self;
        MPI.INFO_ENV.addAll(new Info(new TreeMap<>(Map.of(
                "maxprocs", String.valueOf(world.size()),
                "host", hostName(),
                "arch", System.getProperty("os.arch"),
                "wdir", System.getProperty("user.dir")))));
    }

    /** The barrier keeps this rank moving data until every receiver has what it wants, from freed requests too. */
    static void stop() throws MPIException {
        MPI.COMM_WORLD.barrier();
        get().world.close();
        current = null;
        stopped = true;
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

    /** Fails the group first, so that the launcher knows this rank as the cause, and ends the process. */
    static void abort(String reason, int status) {
        if (current != null) {
            current.world.abort(reason);
        }
        System.exit(status);
    }

    static String hostName() throws MPIException {
        try {
            // Unlike InetAddress, this needs no name service.
            return Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
        } catch (IOException e) {
            throw new MPIException(e);
        }
    }
}
