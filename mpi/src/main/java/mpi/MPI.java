package mpi;

import io.muster.Communicator;
import io.muster.mpi.internal.BasicType;
import io.muster.mpi.internal.BufferedSends;
import io.muster.mpi.internal.Groups;
import io.muster.mpi.internal.PendingError;
import io.muster.mpi.internal.Slices;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The start and end of a program, the predefined handles and constants, and buffers. */
public final class MPI {
    // Levels of thread support.
    public static final int THREAD_SINGLE = 0;
    public static final int THREAD_FUNNELED = 1;
    public static final int THREAD_SERIALIZED = 2;
    public static final int THREAD_MULTIPLE = 3;

    // In place of a rank, a tag or a result.
    public static final int ANY_SOURCE = Communicator.ANY_SOURCE;
    public static final int ANY_TAG = Communicator.ANY_TAG;
    public static final int PROC_NULL = Communicator.NO_RANK;
    public static final int UNDEFINED = Groups.UNDEFINED;

    // How two groups or communicators compare.
    public static final int IDENT = 0;
    public static final int CONGRUENT = 1;
    public static final int SIMILAR = 2;
    public static final int UNEQUAL = 3;

    // Kinds of topology.
    public static final int CART = 1;
    public static final int GRAPH = 2;
    public static final int DIST_GRAPH = 3;

    // Layouts of arrays. As in the bindings, no call takes them.
    public static final int ORDER_C = 0;
    public static final int ORDER_FORTRAN = 1;
    public static final int DISTRIBUTE_BLOCK = 0;
    public static final int DISTRIBUTE_CYCLIC = 1;
    public static final int DISTRIBUTE_NONE = 2;
    public static final int DISTRIBUTE_DFLT_DARG = -1;

    // Keys of attributes.
    public static final int KEYVAL_INVALID = -1;
    public static final int TAG_UB = 0;
    public static final int HOST = 1;
    public static final int IO = 2;
    public static final int WTIME_IS_GLOBAL = 3;
    public static final int APPNUM = 4;
    public static final int LASTUSEDCODE = 5;
    public static final int UNIVERSE_SIZE = 6;

    // The version of the standard, and limits.
    public static final int VERSION = 3;
    public static final int SUBVERSION = 1;
    public static final int BSEND_OVERHEAD = 128;
    public static final int MAX_OBJECT_NAME = 64;
    public static final int MAX_INFO_KEY = 36;
    public static final int MAX_INFO_VAL = 256;

    // Error classes.
    public static final int SUCCESS = 0;
    public static final int ERR_BUFFER = PendingError.ERR_BUFFER;
    public static final int ERR_COUNT = PendingError.ERR_COUNT;
    public static final int ERR_TYPE = PendingError.ERR_TYPE;
    public static final int ERR_TAG = PendingError.ERR_TAG;
    public static final int ERR_COMM = 5;
    public static final int ERR_RANK = PendingError.ERR_RANK;
    public static final int ERR_REQUEST = 7;
    public static final int ERR_ROOT = PendingError.ERR_ROOT;
    public static final int ERR_GROUP = PendingError.ERR_GROUP;
    public static final int ERR_OP = PendingError.ERR_OP;
    public static final int ERR_TOPOLOGY = PendingError.ERR_TOPOLOGY;
    public static final int ERR_DIMS = PendingError.ERR_DIMS;
    public static final int ERR_ARG = PendingError.ERR_ARG;
    public static final int ERR_UNKNOWN = 14;
    public static final int ERR_TRUNCATE = PendingError.ERR_TRUNCATE;
    public static final int ERR_OTHER = 16;
    public static final int ERR_INTERN = 17;
    public static final int ERR_IN_STATUS = 18;
    public static final int ERR_PENDING = 19;
    public static final int ERR_ACCESS = 20;
    public static final int ERR_AMODE = 21;
    public static final int ERR_ASSERT = 22;
    public static final int ERR_BAD_FILE = 23;
    public static final int ERR_BASE = 24;
    public static final int ERR_CONVERSION = 25;
    public static final int ERR_DISP = 26;
    public static final int ERR_DUP_DATAREP = 27;
    public static final int ERR_FILE_EXISTS = 28;
    public static final int ERR_FILE_IN_USE = 29;
    public static final int ERR_FILE = 30;
    public static final int ERR_INFO_KEY = 31;
    public static final int ERR_INFO_NOKEY = 32;
    public static final int ERR_INFO_VALUE = 33;
    public static final int ERR_INFO = 34;
    public static final int ERR_IO = 35;
    public static final int ERR_KEYVAL = 36;
    public static final int ERR_LOCKTYPE = 37;
    public static final int ERR_NAME = 38;
    public static final int ERR_NO_MEM = 39;
    public static final int ERR_NOT_SAME = 40;
    public static final int ERR_NO_SPACE = 41;
    public static final int ERR_NO_SUCH_FILE = 42;
    public static final int ERR_PORT = 43;
    public static final int ERR_QUOTA = 44;
    public static final int ERR_READ_ONLY = 45;
    public static final int ERR_RMA_CONFLICT = 46;
    public static final int ERR_RMA_SYNC = 47;
    public static final int ERR_SERVICE = 48;
    public static final int ERR_SIZE = 49;
    public static final int ERR_SPAWN = 50;
    public static final int ERR_UNSUPPORTED_DATAREP = 51;
    public static final int ERR_UNSUPPORTED_OPERATION = 52;
    public static final int ERR_WIN = 53;
    public static final int ERR_LASTCODE = 92;
    public static final int ERR_SYSRESOURCE = -2;

    // Datatypes.
    public static final Datatype DATATYPE_NULL = new Datatype();
    public static final Datatype BYTE = new Datatype(BasicType.UNSIGNED_BYTE, "MPI_UINT8_T");
    public static final Datatype CHAR = new Datatype(BasicType.CHAR, "MPI_UINT16_T");
    public static final Datatype SHORT = new Datatype(BasicType.SHORT, "MPI_INT16_T");
    public static final Datatype BOOLEAN = new Datatype(BasicType.BOOLEAN, "MPI_UINT8_T");
    public static final Datatype INT = new Datatype(BasicType.INT, "MPI_INT32_T");
    public static final Datatype LONG = new Datatype(BasicType.LONG, "MPI_INT64_T");
    public static final Datatype FLOAT = new Datatype(BasicType.FLOAT, "MPI_FLOAT");
    public static final Datatype DOUBLE = new Datatype(BasicType.DOUBLE, "MPI_DOUBLE");
    public static final Datatype PACKED = new Datatype(BasicType.BYTE, "MPI_PACKED");
    public static final Datatype FLOAT_COMPLEX = new Datatype(BasicType.FLOAT_COMPLEX, "MPI_C_FLOAT_COMPLEX");
    public static final Datatype DOUBLE_COMPLEX = new Datatype(BasicType.DOUBLE_COMPLEX, "MPI_C_DOUBLE_COMPLEX");
    public static final Datatype INT2 = new Datatype(BasicType.INT2, "MPI_2INT");
    public static final Datatype SHORT_INT = new Datatype(BasicType.SHORT_INT, "MPI_SHORT_INT");
    public static final Datatype LONG_INT = new Datatype(BasicType.LONG_INT, "MPI_LONG_INT");
    public static final Datatype FLOAT_INT = new Datatype(BasicType.FLOAT_INT, "MPI_FLOAT_INT");
    public static final Datatype DOUBLE_INT = new Datatype(BasicType.DOUBLE_INT, "MPI_DOUBLE_INT");

    // Access to the pair types.
    public static final Int2 int2 = new Int2();
    public static final ShortInt shortInt = new ShortInt();
    public static final LongInt longInt = new LongInt();
    public static final FloatInt floatInt = new FloatInt();
    public static final DoubleInt doubleInt = new DoubleInt();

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

    // Error handlers. The first two end the job; with the third, the call throws.
    public static final Errhandler ERRORS_ARE_FATAL = new Errhandler(true);
    public static final Errhandler ERRORS_ABORT = new Errhandler(true);
    public static final Errhandler ERRORS_RETURN = new Errhandler(false);

    // Other handles.
    public static final Intracomm COMM_WORLD = new Intracomm(null);
    public static final Intracomm COMM_SELF = new Intracomm(null);
    public static final Group GROUP_EMPTY = new Group(new int[0]);
    public static final Request REQUEST_NULL = new Request();
    public static final Info INFO_ENV = new Info(Map.of());
    public static final Info INFO_NULL = new Info(null);

    private MPI() {}

    /** Joins the job, and returns the arguments. Without a launcher, the world has one rank. */
    public static String[] Init(String[] args) throws MPIException {
        Environment.start(args, THREAD_SINGLE);
        return args;
    }

    /** As {@link #Init}; returns the level of thread support, which is the one required. */
    public static int InitThread(String[] args, int required) throws MPIException {
        Environment.start(args, Math.max(THREAD_SINGLE, Math.min(required, THREAD_MULTIPLE)));
        return queryThread();
    }

    /** Waits for all ranks, and leaves the job. */
    public static void Finalize() throws MPIException {
        Environment.stop();
    }

    /** Whether {@link #Init} has been called, even if {@link #Finalize} has too. */
    public static boolean isInitialized() throws MPIException {
        return Environment.hasStarted();
    }

    /** Whether {@link #Finalize} has been called. */
    public static boolean isFinalized() throws MPIException {
        return Environment.hasStopped();
    }

    /** The level of thread support. */
    public static int queryThread() throws MPIException {
        return Environment.get().threadLevel;
    }

    /** Whether this thread called {@link #Init}. */
    public static boolean isThreadMain() throws MPIException {
        return Environment.get().process.mainThread == Thread.currentThread();
    }

    /** Seconds since {@link #Init}, on a clock that never goes back. */
    public static double wtime() throws MPIException {
        return (System.nanoTime() - Environment.get().startNanos) * wtick();
    }

    /** The unit of {@link #wtime}'s clock, in seconds. */
    public static double wtick() throws MPIException {
        return 1e-9;
    }

    /** The version of the standard that the API follows. */
    public static Version getVersion() {
        return new Version(VERSION, SUBVERSION);
    }

    /** The name and version of this library. */
    public static String getLibVersion() {
        String version = MPI.class.getPackage().getImplementationVersion();
        return version == null ? "Muster" : "Muster " + version;
    }

    /** The name of this machine. */
    public static String getProcessorName() throws MPIException {
        return Environment.hostName();
    }

    /** Allows buffered sends of up to the array's size. The array itself is not written. */
    public static void attachBuffer(byte[] buffer) throws MPIException {
        BufferedSends sends = Environment.get().process.bufferedSends;
        try {
            sends.attach(buffer, buffer.length);
        } catch (PendingError e) {
            throw Environment.raise(e);
        }
    }

    /** Waits until the buffered sends have left, and returns the attached array, or null if there is none. */
    public static byte @Nullable [] detachBuffer() throws MPIException {
        return (byte[]) Environment.guarded(Environment.get().process.bufferedSends::detach);
    }

    /** A hook for profilers, which the standard defines as doing nothing. */
    public static void pControl(int level, @Nullable Object argument) {}

    /** A zeroed direct buffer in native byte order. */
    public static ByteBuffer newByteBuffer(int capacity) {
        return ByteBuffer.allocateDirect(capacity).order(ByteOrder.nativeOrder());
    }

    /** A zeroed direct buffer of so many chars. */
    public static CharBuffer newCharBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Character.BYTES)).asCharBuffer();
    }

    /** A zeroed direct buffer of so many shorts. */
    public static ShortBuffer newShortBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Short.BYTES)).asShortBuffer();
    }

    /** A zeroed direct buffer of so many ints. */
    public static IntBuffer newIntBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Integer.BYTES)).asIntBuffer();
    }

    /** A zeroed direct buffer of so many longs. */
    public static LongBuffer newLongBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Long.BYTES)).asLongBuffer();
    }

    /** A zeroed direct buffer of so many floats. */
    public static FloatBuffer newFloatBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Float.BYTES)).asFloatBuffer();
    }

    /** A zeroed direct buffer of so many doubles. */
    public static DoubleBuffer newDoubleBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Double.BYTES)).asDoubleBuffer();
    }

    /** The same memory from an index on, in native byte order. Clears the buffer and moves its position there. */
    public static ByteBuffer slice(ByteBuffer buffer, int offset) {
        return Slices.track(buffer.clear().position(offset).slice().order(ByteOrder.nativeOrder()), buffer);
    }

    /** The same memory from an index on, in native byte order. */
    public static ByteBuffer slice(byte[] array, int offset) {
        return slice(ByteBuffer.wrap(array), offset);
    }

    /** The same memory from an index on. Clears the buffer and moves its position there. */
    public static CharBuffer slice(CharBuffer buffer, int offset) {
        return Slices.track(buffer.clear().position(offset).slice(), buffer);
    }

    /** The same memory from an index on. */
    public static CharBuffer slice(char[] array, int offset) {
        return slice(CharBuffer.wrap(array), offset);
    }

    /** The same memory from an index on. Clears the buffer and moves its position there. */
    public static ShortBuffer slice(ShortBuffer buffer, int offset) {
        return Slices.track(buffer.clear().position(offset).slice(), buffer);
    }

    /** The same memory from an index on. */
    public static ShortBuffer slice(short[] array, int offset) {
        return slice(ShortBuffer.wrap(array), offset);
    }

    /** The same memory from an index on. Clears the buffer and moves its position there. */
    public static IntBuffer slice(IntBuffer buffer, int offset) {
        return Slices.track(buffer.clear().position(offset).slice(), buffer);
    }

    /** The same memory from an index on. */
    public static IntBuffer slice(int[] array, int offset) {
        return slice(IntBuffer.wrap(array), offset);
    }

    /** The same memory from an index on. Clears the buffer and moves its position there. */
    public static LongBuffer slice(LongBuffer buffer, int offset) {
        return Slices.track(buffer.clear().position(offset).slice(), buffer);
    }

    /** The same memory from an index on. */
    public static LongBuffer slice(long[] array, int offset) {
        return slice(LongBuffer.wrap(array), offset);
    }

    /** The same memory from an index on. Clears the buffer and moves its position there. */
    public static FloatBuffer slice(FloatBuffer buffer, int offset) {
        return Slices.track(buffer.clear().position(offset).slice(), buffer);
    }

    /** The same memory from an index on. */
    public static FloatBuffer slice(float[] array, int offset) {
        return slice(FloatBuffer.wrap(array), offset);
    }

    /** The same memory from an index on. Clears the buffer and moves its position there. */
    public static DoubleBuffer slice(DoubleBuffer buffer, int offset) {
        return Slices.track(buffer.clear().position(offset).slice(), buffer);
    }

    /** The same memory from an index on. */
    public static DoubleBuffer slice(double[] array, int offset) {
        return slice(DoubleBuffer.wrap(array), offset);
    }
}
