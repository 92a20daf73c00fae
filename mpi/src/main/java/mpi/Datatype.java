package mpi;

import io.muster.Type;
import io.muster.mpi.internal.BasicType;
import io.muster.mpi.internal.PendingError;
import io.muster.mpi.internal.Slices;
import io.muster.mpi.internal.TypeHandle;
import io.muster.mpi.internal.TypeMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The layout of an item in a buffer. Sizes and bounds are reported in elements of the base type: that of the type it
 * was built of, or bytes for structs and pairs.
 */
public final class Datatype extends TypeHandle implements Freeable, Cloneable {
    final Type base;

    private final boolean predefined;
    private final Attributes attributes = new Attributes();
    private @Nullable TypeMap map;

    private boolean committed;
    private String name = "";

    /** The null handle. */
    Datatype() {
        super(null);
        base = Type.BYTE;
        predefined = true;
    }

    Datatype(BasicType basic, String name) {
        super(TypeMap.of(basic));
        this.name = name;
        base = basic.base;
        predefined = true;
        map = TypeMap.of(basic);
        committed = true;
    }

    private Datatype(Type base, TypeMap map) {
        super(null);
        this.base = base;
        this.map = map;
        predefined = false;
        if (map.reachesBack()) {
            Slices.startTracking();
        }
    }

    /** So many items, one after another. */
    public static Datatype createContiguous(int count, Datatype oldType) throws MPIException {
        return strided(1, Environment.guarded(() -> (int) PendingError.checkCount(count)), 0, oldType);
    }

    /** Equal blocks of items, whose starts lie {@code stride} items apart. */
    public static Datatype createVector(int count, int blockLength, int stride, Datatype oldType) throws MPIException {
        return strided(count, blockLength, stride * oldType.map().extent, oldType);
    }

    /** Equal blocks of items, whose starts lie {@code stride} bytes apart. */
    public static Datatype createHVector(int count, int blockLength, int stride, Datatype oldType) throws MPIException {
        return strided(count, blockLength, stride, oldType);
    }

    /** Blocks of items, at displacements in items. */
    public static Datatype createIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
            throws MPIException {
        return listed(
                oldType.base,
                blockLengths,
                displacements,
                oldType.map().extent,
                Collections.nCopies(blockLengths.length, oldType));
    }

    /** Blocks of items, at displacements in bytes. */
    public static Datatype createHIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
            throws MPIException {
        return listed(oldType.base, blockLengths, displacements, 1, Collections.nCopies(blockLengths.length, oldType));
    }

    /** Blocks of a type each, at displacements in bytes. The extent is padded to the widest element's alignment. */
    public static Datatype createStruct(int[] blockLengths, int[] displacements, Datatype[] types) throws MPIException {
        return listed(Type.BYTE, blockLengths, displacements, 1, Arrays.asList(types));
    }

    /** The same item with another lower bound and extent, both in bytes. */
    public static Datatype createResized(Datatype oldType, int lb, int extent) throws MPIException {
        return new Datatype(oldType.base, oldType.map().resized(lb, extent));
    }

    /** The lower bound. */
    public int getLb() throws MPIException {
        return inElements(map().lowerBound);
    }

    /** The distance from one item to the next. */
    public int getExtent() throws MPIException {
        return inElements(map().extent);
    }

    /** Where the lowest element lies. */
    public int getTrueLb() throws MPIException {
        return inElements(map().trueLowerBound);
    }

    /** The distance from the lowest element to the end of the highest. */
    public int getTrueExtent() throws MPIException {
        return inElements(map().trueExtent);
    }

    /** The amount of data in an item, without its gaps. */
    public int getSize() throws MPIException {
        return inElements(map().size);
    }

    /** Allows calls to use this type. */
    public void commit() throws MPIException {
        allowUse(map());
        committed = true;
    }

    /** Freeing again does nothing. */
    @Override
    public void free() throws MPIException {
        if (predefined && !isNull()) {
            throw Environment.raise(MPI.ERR_TYPE, "a predefined datatype cannot be freed.");
        }
        map = null;
        allowUse(null);
    }

    /** Whether this is {@link MPI#DATATYPE_NULL} or has been freed. */
    public boolean isNull() {
        return map == null;
    }

    /** A copy with the same attributes, committed if this is. */
    public Datatype dup() throws MPIException {
        Datatype copy = new Datatype(base, map());
        if (committed) {
            copy.commit();
        }
        copy.attributes.copyFrom(attributes);
        return copy;
    }

    /** As {@link #dup}, with an unchecked exception. */
    @Override
    public Datatype clone() {
        try {
            return dup();
        } catch (MPIException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    /** Names this type. */
    public void setName(String name) throws MPIException {
        this.name = name;
    }

    /** The name, which is empty for a derived type that was given none. */
    public String getName() throws MPIException {
        return name;
    }

    /** A new key for attributes. */
    public static int createKeyval() throws MPIException {
        return Attributes.createKey();
    }

    /** Gives a key back. */
    public static void freeKeyval(int keyval) throws MPIException {
        Attributes.freeKey(keyval);
    }

    /** Keeps a copy of a serializable value under a key. */
    public void setAttr(int keyval, @Nullable Object value) throws MPIException {
        try {
            attributes.set(keyval, value);
        } catch (PendingError e) {
            throw Environment.raise(e);
        }
    }

    /** The value under a key, or null. */
    public @Nullable Object getAttr(int keyval) throws MPIException {
        try {
            return attributes.get(keyval);
        } catch (PendingError e) {
            throw Environment.raise(e);
        }
    }

    /** Removes the value under a key. */
    public void deleteAttr(int keyval) throws MPIException {
        try {
            attributes.delete(keyval);
        } catch (PendingError e) {
            throw Environment.raise(e);
        }
    }

    /** The map for a transfer. */
    TypeMap committedMap() {
        if (map == null || !committed) {
            throw unusable();
        }
        return map;
    }

    TypeMap map() throws MPIException {
        if (map == null) {
            throw Environment.raise(unusable());
        }
        return map;
    }

    @Override
    protected PendingError unusable() {
        return new PendingError(
                MPI.ERR_TYPE,
                isNull() ? "the datatype is null or has been freed." : "the datatype needs commit() before use.");
    }

    private int inElements(long bytes) {
        long elements = bytes / base.bytes();
        return elements == (int) elements ? (int) elements : MPI.UNDEFINED;
    }

    private static Datatype strided(int count, int blockLength, long strideBytes, Datatype oldType)
            throws MPIException {
        TypeMap item = oldType.map();
        return new Datatype(
                oldType.base, Environment.guarded(() -> TypeMap.strided(count, blockLength, strideBytes, item)));
    }

    private static Datatype listed(Type base, int[] lengths, int[] displacements, long unit, List<Datatype> types)
            throws MPIException {
        List<TypeMap> items = new ArrayList<>();
        for (Datatype type : types.subList(0, Math.min(types.size(), lengths.length))) {
            items.add(type.map());
        }
        return new Datatype(base, Environment.guarded(() -> TypeMap.listed(lengths, displacements, unit, items)));
    }
}
