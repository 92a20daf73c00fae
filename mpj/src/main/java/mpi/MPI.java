package mpi;

import io.muster.Communicator;
import io.muster.mpi.internal.BasicType;
import io.muster.mpi.internal.MpiProcess;
import io.muster.mpi.internal.PendingError;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The start and end of a program, and the predefined handles and constants. */
public final class MPI {
    // In place of a rank, a tag or a result. Programs compare what lies past a grid's edge with -1.
    public static final int ANY_SOURCE = -2;
    public static final int ANY_TAG = -2;
    public static final int PROC_NULL = -1;
    public static final int UNDEFINED = -1;

    // How two groups or communicators compare.
    public static final int IDENT = 0;
    public static final int SIMILAR = 1;
    public static final int UNEQUAL = 2;
    public static final int CONGRUENT = 3;

    // Kinds of topology.
    public static final int GRAPH = 1;
    public static final int CART = 2;

    // Levels of thread support.
    public static final int THREAD_SINGLE = 1;
    public static final int THREAD_FUNNELED = 2;
    public static final int THREAD_SERIALIZED = 3;
    public static final int THREAD_MULTIPLE = 4;

    // Keys of attributes.
    public static final int TAG_UB = 0;
    public static final int HOST = 1;
    public static final int IO = 2;

    // What programs add to the sizes of their buffers.
    public static final int BSEND_OVERHEAD = 0;
    public static final int SEND_OVERHEAD = 0;
    public static final int RECV_OVERHEAD = 0;

    public static final int NUM_OF_PROCESSORS = Runtime.getRuntime().availableProcessors();

    // Datatypes. A pair is a value and then an index, in one array.
    public static final Datatype BYTE = new Datatype(BasicType.BYTE);
    public static final Datatype CHAR = new Datatype(BasicType.CHAR);
    public static final Datatype SHORT = new Datatype(BasicType.SHORT);
    public static final Datatype BOOLEAN = new Datatype(BasicType.BOOLEAN);
    public static final Datatype INT = new Datatype(BasicType.INT);
    public static final Datatype LONG = new Datatype(BasicType.LONG);
    public static final Datatype FLOAT = new Datatype(BasicType.FLOAT);
    public static final Datatype DOUBLE = new Datatype(BasicType.DOUBLE);
    public static final Datatype OBJECT = new Datatype(BasicType.OBJECT);
    public static final Datatype PACKED = new Datatype(BasicType.BYTE);
    public static final Datatype SHORT2 = new Datatype(BasicType.SHORT_TWIN);
    public static final Datatype INT2 = new Datatype(BasicType.INT_TWIN);
    public static final Datatype LONG2 = new Datatype(BasicType.LONG_TWIN);
    public static final Datatype FLOAT2 = new Datatype(BasicType.FLOAT_TWIN);
    public static final Datatype DOUBLE2 = new Datatype(BasicType.DOUBLE_TWIN);

    // The markers of a struct's bounds, and the null handle.
    public static final Datatype LB = new Datatype();
    public static final Datatype UB = new Datatype();
    public static final Datatype NULL = new Datatype();

    // Reductions.
    public static final Op MAX = new Op(io.muster.Op.MAX);
    public static final Op MIN = new Op(io.muster.Op.MIN);
    public static final Op SUM = new Op(io.muster.Op.SUM);
    public static final Op PROD = new Op(io.muster.Op.PROD);
    public static final Op LAND = new Op(io.muster.Op.LAND);
    public static final Op BAND = new Op(io.muster.Op.BAND);
    public static final Op LOR = new Op(io.muster.Op.LOR);
    public static final Op BOR = new Op(io.muster.Op.BOR);
    public static final Op LXOR = new Op(io.muster.Op.LXOR);
    public static final Op BXOR = new Op(io.muster.Op.BXOR);
    public static final Op MINLOC = new Op(io.muster.Op.MINLOC);
    public static final Op MAXLOC = new Op(io.muster.Op.MAXLOC);

    // Other handles.
    public static final Intracomm COMM_WORLD = new Intracomm(null);
    public static final Comm COMM_SELF = new Intracomm(null);
    public static final Comm COMM_NULL = new Intracomm(null);
    public static final Group GROUP_EMPTY = new Group(new int[0]);
    public static final Group GROUP_NULL = new Group(new int[0]);
    public static final Request REQUEST_NULL = new Request(null);
    public static final Status EMPTY_STATUS = new Status();
    public static final Errhandler ERRORS_ARE_FATAL = new Errhandler();
    public static final Errhandler ERRORS_RETURN = new Errhandler();

    /** The rank, the number of ranks, and the name of a device. */
    private static final int LEADING_ARGUMENTS = 3;

    private static final long START_NANOS = System.nanoTime();
    private static final double START_SECONDS = System.currentTimeMillis() / 1e3;

    private static volatile @Nullable MpiProcess process;
    private static volatile Errhandler handler = ERRORS_RETURN;

    private MPI() {}

    /** Joins the job, and returns the arguments that follow the launcher's three, if those are there. */
    public static synchronized String[] Init(String[] args) {
        if (process != null) {
            throw new MPIException("MPI is already initialized.");
        }
        MpiProcess joined = MPIException.guarded(MpiProcess::new);
        Context all = new Context(joined, joined.world, joined.worldRanks());
        COMM_WORLD.open(all);
        COMM_SELF.open(all.subset(all.rank));
        process = joined;
        boolean leads = args != null && args.length >= LEADING_ARGUMENTS && args[LEADING_ARGUMENTS - 1].endsWith("dev");
        return leads ? Arrays.copyOfRange(args, LEADING_ARGUMENTS, args.length) : args;
    }

    /** Waits for all ranks, and leaves the job. */
    public static synchronized void Finalize() {
        COMM_WORLD.Barrier();
        process().world.close();
        ((Comm) COMM_WORLD).context = null;
        COMM_SELF.context = null;
        process = null;
    }

    /** Whether {@link #Init} has been called, and {@link #Finalize} has not. */
    public static boolean Initialized() {
        return process != null;
    }

    /** The name of this machine. */
    public static String Get_processor_name() {
        try {
            return MpiProcess.hostName();
        } catch (IOException e) {
            throw new MPIException(e);
        }
    }

    /** Seconds since 1970, on a clock that never goes back. */
    public static double Wtime() {
        return START_SECONDS + (System.nanoTime() - START_NANOS) / 1e9;
    }

    /** The resolution of {@link #Wtime}, in seconds. */
    public static double Wtick() {
        return Math.ulp(START_SECONDS);
    }

    /** Allows buffered sends of up to the buffer's size. The buffer itself is not written. */
    public static void Buffer_attach(ByteBuffer buffer) {
        attach(buffer, buffer.capacity());
    }

    /** The same with an array. */
    public static void Buffer_attach(byte[] buffer) {
        attach(buffer, buffer.length);
    }

    /** Waits until the buffered sends have left, and returns the attached array, if it was one. */
    public static byte @Nullable [] Buffer_detach() {
        return MPIException.guarded(process().bufferedSends::detach) instanceof byte[] array ? array : null;
    }

    /** Sets what {@link #Errorhandler_get} returns. */
    public static void Errorhandler_set(Errhandler errhandler) {
        handler = errhandler;
    }

    /** What was last set. */
    public static Errhandler Errorhandler_get() {
        return handler;
    }

    /** Always {@link #THREAD_MULTIPLE}. */
    public static int queryThread() {
        return THREAD_MULTIPLE;
    }

    /** Whether this thread called {@link #Init}. */
    public static boolean isMainThread() {
        return process().mainThread == Thread.currentThread();
    }

    static MpiProcess process() {
        MpiProcess joined = process;
        if (joined == null) {
            throw new MPIException("MPI is not initialized, or is finalized. Call MPI.Init first.");
        }
        return joined;
    }

    /** The engine's number for a peer. */
    static int peer(int rank) {
        return rank == ANY_SOURCE ? Communicator.ANY_SOURCE : rank == PROC_NULL ? Communicator.NO_RANK : rank;
    }

    /** This dialect's number for one of the engine's ranks. */
    static int rank(int engines) {
        return engines == Communicator.ANY_SOURCE ? ANY_SOURCE : engines < 0 ? PROC_NULL : engines;
    }

    /** The engine's number for the tag of a receive. */
    static int tag(int tag) {
        return tag == ANY_TAG ? Communicator.ANY_TAG : tag;
    }

    private static void attach(Object buffer, int bytes) {
        try {
            process().bufferedSends.attach(buffer, bytes);
        } catch (PendingError e) {
            throw MPIException.of(e);
        }
    }
}
