package mpi;

import io.muster.Type;
import io.muster.mpi.internal.ArrayTail;
import io.muster.mpi.internal.BasicType;
import io.muster.mpi.internal.PendingError;
import io.muster.mpi.internal.TypeHandle;
import io.muster.mpi.internal.TypeMap;
import io.muster.mpi.internal.UserKernel;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The layout of an item in an array. All figures are in the array's elements. */
public final class Datatype extends TypeHandle {
    /** The predefined type that it is built of; null for a marker. */
    private final @Nullable BasicType basic;

    private final @Nullable TypeMap map;

    /** That of the arrays that hold it, or null if any array of references does. */
    private final @Nullable Class<?> arrayClass;

    Datatype() {
        super(null);
        basic = null;
        map = null;
        arrayClass = null;
    }

    Datatype(BasicType basic) {
        this(basic, TypeMap.of(basic));
    }

    private Datatype(BasicType basic, TypeMap map) {
        super(map);
        this.basic = basic;
        this.map = map;
        arrayClass = basic == BasicType.OBJECT
                ? null
                : UserKernel.toArray(ByteBuffer.allocate(0), basic.base).getClass();
    }

    /** So many items, one after another. */
    public static Datatype Contiguous(int count, Datatype oldType) {
        return Hvector(1, count, 0, oldType);
    }

    /** Equal blocks of items, whose starts lie {@code stride} items apart. */
    public static Datatype Vector(int count, int blockLength, int stride, Datatype oldType) {
        return oldType.derive(() -> TypeMap.strided(count, blockLength, stride * oldType.map().extent, oldType.map()));
    }

    /** Equal blocks of items, whose starts lie {@code stride} elements apart. */
    public static Datatype Hvector(int count, int blockLength, int stride, Datatype oldType) {
        return oldType.derive(() -> TypeMap.strided(count, blockLength, stride * oldType.width(), oldType.map()));
    }

    /** Blocks of items, at displacements in items. */
    public static Datatype Indexed(int[] blockLengths, int[] displacements, Datatype oldType) {
        return oldType.listed(blockLengths, displacements, oldType.map().extent);
    }

    /** Blocks of items, at displacements in elements. */
    public static Datatype Hindexed(int[] blockLengths, int[] displacements, Datatype oldType) {
        return oldType.listed(blockLengths, displacements, oldType.width());
    }

    /** Blocks of a type each, all for one kind of array. {@link MPI#LB} and {@link MPI#UB} mark the bounds. */
    public static Datatype Struct(int[] blockLengths, int[] displacements, Datatype[] types) {
        List<Datatype> blocks = Arrays.asList(types).subList(0, Math.min(types.length, blockLengths.length));
        List<Datatype> parts =
                blocks.stream().filter(type -> type != MPI.LB && type != MPI.UB).toList();
        if (parts.isEmpty() || parts.stream().anyMatch(type -> type.arrayClass != parts.get(0).arrayClass)) {
            throw new MPIException("a struct's blocks must all lie in one array, and so have one base type.");
        }
        long width = parts.get(0).width();
        TypeMap nothing = TypeMap.strided(0, 0, 0, parts.get(0).map());
        return parts.get(0).derive(() -> {
            TypeMap whole = TypeMap.listed(
                    blockLengths,
                    displacements,
                    width,
                    blocks.stream()
                            .map(type -> parts.contains(type) ? type.map() : nothing)
                            .toList());
            if (parts.size() == blocks.size()) {
                return whole;
            }
            int lb = blocks.indexOf(MPI.LB);
            int ub = blocks.lastIndexOf(MPI.UB);
            long lower = lb < 0 ? whole.lowerBound : displacements[lb] * width;
            long upper = ub < 0 ? whole.lowerBound + whole.extent : displacements[ub] * width;
            return whole.resized(lower, upper - lower);
        });
    }

    /** The distance from one item to the next. */
    public int Extent() {
        return inElements(map().extent);
    }

    /** The amount of data in an item, without its gaps. */
    public int Size() {
        return inElements(map().size);
    }

    /** The lower bound. */
    public int Lb() {
        return inElements(map().lowerBound);
    }

    /** The upper bound. */
    public int Ub() {
        return Lb() + Extent();
    }

    /** Does nothing: a type can be used at once. */
    public void Commit() {}

    /** Does nothing: the garbage collector frees a type. */
    public void free() {}

    @Override
    protected PendingError unusable() {
        return new PendingError(PendingError.ERR_TYPE, "MPI.NULL, MPI.LB and MPI.UB describe no data.");
    }

    TypeMap map() {
        if (map == null) {
            throw MPIException.of(unusable());
        }
        return map;
    }

    Type base() {
        if (basic == null) {
            throw MPIException.of(unusable());
        }
        return basic.base;
    }

    boolean holdsObjects() {
        return basic == BasicType.OBJECT;
    }

    /**
     * What the shared calls take for an array from an offset on. An operand that this rank does not use may be null.
     */
    @Nullable
    Object at(@Nullable Object array, int offset) {
        if (array != null && array.getClass() != arrayClass) {
            throw wrongArray(array);
        }
        return offset == 0 || array == null ? array : new ArrayTail(array, offset);
    }

    MPIException wrongArray(@Nullable Object array) {
        return new MPIException("the buffer is "
                + (array == null ? "null" : array.getClass().getSimpleName()) + ", but the datatype needs "
                + (holdsObjects() ? "an array of objects" : base().toString().toLowerCase(Locale.ROOT) + "[]") + ".");
    }

    /** The indices of the elements of so many items from an offset on, in the order in which they travel. */
    int[] indices(long offset, int count) {
        IntStream.Builder indices = IntStream.builder();
        for (int item = 0; item < PendingError.checkCount(count); item++) {
            for (TypeMap.Run run : map().runs) {
                int first = Math.toIntExact(offset + (item * map().extent + run.offset()) / width());
                IntStream.range(first, first + inElements(run.bytes())).forEach(indices);
            }
        }
        return indices.build().toArray();
    }

    private long width() {
        return base().bytes();
    }

    private int inElements(long bytes) {
        return Math.toIntExact(bytes / width());
    }

    private Datatype listed(int[] lengths, int[] displacements, long unit) {
        return derive(() -> TypeMap.listed(lengths, displacements, unit, Collections.nCopies(lengths.length, map())));
    }

    private Datatype derive(Supplier<TypeMap> layout) {
        TypeMap derived = MPIException.guarded(layout);
        return new Datatype(Objects.requireNonNull(basic), derived);
    }
}
