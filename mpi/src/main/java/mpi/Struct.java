package mpi;

import io.muster.mpi.internal.TypeMap;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Describes a struct field by field. A subclass keeps the offsets that the {@code add} methods return, and reads and
 * writes through them in its subclass of {@link Data}. Fields follow each other without padding.
 */
@SuppressWarnings("TypeParameterUnusedInFormals") // The bindings let the caller choose the type of the data.
public abstract class Struct {
    private static final ByteBuffer NO_BYTES = ByteBuffer.allocate(0);

    private final List<Field> fields = new ArrayList<>();
    private int nextOffset;
    private @Nullable Datatype type;

    /** A struct with no fields yet. */
    public Struct() {}

    Struct(Datatype predefined) {
        type = predefined;
    }

    /** Makes an instance of the subclass's own {@link Data}. */
    protected abstract Data newData();

    /** The distance in bytes from one struct to the next. No field can be added afterwards. */
    public final int getExtent() throws MPIException {
        return getType().getExtent();
    }

    /** The committed datatype. No field can be added afterwards. */
    public final Datatype getType() throws MPIException {
        if (type == null) {
            type = Datatype.createStruct(
                    fields.stream().mapToInt(Field::length).toArray(),
                    fields.stream().mapToInt(Field::offset).toArray(),
                    fields.stream().map(Field::type).toArray(Datatype[]::new));
            type.commit();
        }
        return type;
    }

    /** The first struct in a buffer. */
    public final <T extends Data> T getData(ByteBuffer buffer) throws MPIException {
        return getData(buffer, 0);
    }

    /** The struct at an index of a buffer. */
    public final <T extends Data> T getData(ByteBuffer buffer, int index) throws MPIException {
        return dataAt(buffer, index * getExtent());
    }

    /** The first struct in an array. */
    public final <T extends Data> T getData(byte[] array) throws MPIException {
        return getData(array, 0);
    }

    /** The struct at an index of an array. */
    public final <T extends Data> T getData(byte[] array, int index) throws MPIException {
        return getData(MPI.slice(array, 0), index);
    }

    /** Leaves a gap, so that the next field lies at this offset. */
    public final Struct setOffset(int offset) {
        checkOpen();
        if (offset < nextOffset) {
            throw new IllegalArgumentException(
                    "the offset " + offset + " lies among the fields so far. Give " + nextOffset + " or more.");
        }
        nextOffset = offset;
        return this;
    }

    /** Adds one byte, and returns its offset. */
    public final int addByte() {
        return addByte(1);
    }

    /** Adds an array of bytes, and returns its offset. */
    public final int addByte(int length) {
        return add(MPI.BYTE, length);
    }

    /** Adds one char, and returns its offset. */
    public final int addChar() {
        return addChar(1);
    }

    /** Adds an array of chars, and returns its offset. */
    public final int addChar(int length) {
        return add(MPI.CHAR, length);
    }

    /** Adds one short, and returns its offset. */
    public final int addShort() {
        return addShort(1);
    }

    /** Adds an array of shorts, and returns its offset. */
    public final int addShort(int length) {
        return add(MPI.SHORT, length);
    }

    /** Adds one int, and returns its offset. */
    public final int addInt() {
        return addInt(1);
    }

    /** Adds an array of ints, and returns its offset. */
    public final int addInt(int length) {
        return add(MPI.INT, length);
    }

    /** Adds one long, and returns its offset. */
    public final int addLong() {
        return addLong(1);
    }

    /** Adds an array of longs, and returns its offset. */
    public final int addLong(int length) {
        return add(MPI.LONG, length);
    }

    /** Adds one float, and returns its offset. */
    public final int addFloat() {
        return addFloat(1);
    }

    /** Adds an array of floats, and returns its offset. */
    public final int addFloat(int length) {
        return add(MPI.FLOAT, length);
    }

    /** Adds one double, and returns its offset. */
    public final int addDouble() {
        return addDouble(1);
    }

    /** Adds an array of doubles, and returns its offset. */
    public final int addDouble(int length) {
        return add(MPI.DOUBLE, length);
    }

    /** Adds another struct, and returns its offset. */
    public final int addStruct(Struct struct) throws MPIException {
        return addStruct(struct, 1);
    }

    /** Adds an array of structs, and returns its offset. */
    public final int addStruct(Struct struct, int length) throws MPIException {
        return addData(struct.getType(), length);
    }

    /** Adds an item of any datatype, and returns its offset. */
    public final int addData(Datatype type) throws MPIException {
        return addData(type, 1);
    }

    /** Adds an array of items of any datatype, and returns its offset. */
    public final int addData(Datatype type, int length) throws MPIException {
        return add(type, type.map(), length);
    }

    private int add(Datatype primitive, int length) {
        return add(primitive, primitive.committedMap(), length);
    }

    private int add(Datatype fieldType, TypeMap map, int length) {
        checkOpen();
        int offset = nextOffset;
        fields.add(new Field(fieldType, offset, length));
        nextOffset = Math.toIntExact(offset + length * map.extent);
        return offset;
    }

    private void checkOpen() {
        if (type != null) {
            throw new AssertionError("the struct is in use. Add all its fields before that.");
        }
    }

    @SuppressWarnings("unchecked")
    private <T extends Data> T dataAt(ByteBuffer buffer, int start) {
        Data data = newData();
        data.buffer = buffer;
        data.start = start;
        return (T) data;
    }

    private long committedExtent() {
        return Objects.requireNonNull(type, "the struct was never added as a field")
                .committedMap()
                .extent;
    }

    private record Field(Datatype type, int offset, int length) {}

    /** One struct in a buffer. A field is named by its offset. */
    @SuppressWarnings("ClassCanBeStatic") // It is an inner class in the bindings, against which programs are compiled.
    public abstract class Data {
        private ByteBuffer buffer = NO_BYTES;
        private int start;

        /** For {@link Struct#newData}. */
        public Data() {}

        /** A buffer that starts at this struct. */
        public final ByteBuffer getBuffer() {
            return from(0);
        }

        /** Reads the byte at a field's offset. */
        protected final byte getByte(int field) {
            return getByte(field, 0);
        }

        /** Reads from an array of bytes. */
        protected final byte getByte(int field, int index) {
            return buffer.get(start + field + index);
        }

        /** Writes the byte at a field's offset. */
        protected final void putByte(int field, byte value) {
            putByte(field, 0, value);
        }

        /** Writes to an array of bytes. */
        protected final void putByte(int field, int index, byte value) {
            buffer.put(start + field + index, value);
        }

        /** Reads the char at a field's offset. */
        protected final char getChar(int field) {
            return getChar(field, 0);
        }

        /** Reads from an array of chars. */
        protected final char getChar(int field, int index) {
            return buffer.getChar(start + field + index * Character.BYTES);
        }

        /** Writes the char at a field's offset. */
        protected final void putChar(int field, char value) {
            putChar(field, 0, value);
        }

        /** Writes to an array of chars. */
        protected final void putChar(int field, int index, char value) {
            buffer.putChar(start + field + index * Character.BYTES, value);
        }

        /** Reads the short at a field's offset. */
        protected final short getShort(int field) {
            return getShort(field, 0);
        }

        /** Reads from an array of shorts. */
        protected final short getShort(int field, int index) {
            return buffer.getShort(start + field + index * Short.BYTES);
        }

        /** Writes the short at a field's offset. */
        protected final void putShort(int field, short value) {
            putShort(field, 0, value);
        }

        /** Writes to an array of shorts. */
        protected final void putShort(int field, int index, short value) {
            buffer.putShort(start + field + index * Short.BYTES, value);
        }

        /** Reads the int at a field's offset. */
        protected final int getInt(int field) {
            return getInt(field, 0);
        }

        /** Reads from an array of ints. */
        protected final int getInt(int field, int index) {
            return buffer.getInt(start + field + index * Integer.BYTES);
        }

        /** Writes the int at a field's offset. */
        protected final void putInt(int field, int value) {
            putInt(field, 0, value);
        }

        /** Writes to an array of ints. */
        protected final void putInt(int field, int index, int value) {
            buffer.putInt(start + field + index * Integer.BYTES, value);
        }

        /** Reads the long at a field's offset. */
        protected final long getLong(int field) {
            return getLong(field, 0);
        }

        /** Reads from an array of longs. */
        protected final long getLong(int field, int index) {
            return buffer.getLong(start + field + index * Long.BYTES);
        }

        /** Writes the long at a field's offset. */
        protected final void putLong(int field, long value) {
            putLong(field, 0, value);
        }

        /** Writes to an array of longs. */
        protected final void putLong(int field, int index, long value) {
            buffer.putLong(start + field + index * Long.BYTES, value);
        }

        /** Reads the float at a field's offset. */
        protected final float getFloat(int field) {
            return getFloat(field, 0);
        }

        /** Reads from an array of floats. */
        protected final float getFloat(int field, int index) {
            return buffer.getFloat(start + field + index * Float.BYTES);
        }

        /** Writes the float at a field's offset. */
        protected final void putFloat(int field, float value) {
            putFloat(field, 0, value);
        }

        /** Writes to an array of floats. */
        protected final void putFloat(int field, int index, float value) {
            buffer.putFloat(start + field + index * Float.BYTES, value);
        }

        /** Reads the double at a field's offset. */
        protected final double getDouble(int field) {
            return getDouble(field, 0);
        }

        /** Reads from an array of doubles. */
        protected final double getDouble(int field, int index) {
            return buffer.getDouble(start + field + index * Double.BYTES);
        }

        /** Writes the double at a field's offset. */
        protected final void putDouble(int field, double value) {
            putDouble(field, 0, value);
        }

        /** Writes to an array of doubles. */
        protected final void putDouble(int field, int index, double value) {
            buffer.putDouble(start + field + index * Double.BYTES, value);
        }

        /** The struct in a field. */
        protected final <S extends Struct, D extends Data> D getData(S struct, int field) {
            return getData(struct, field, 0);
        }

        /** A struct in an array of them. */
        protected final <S extends Struct, D extends Data> D getData(S struct, int field, int index) {
            Struct inner = struct;
            return inner.dataAt(buffer, Math.toIntExact(start + field + index * inner.committedExtent()));
        }

        /** A buffer that starts at a field. */
        protected final ByteBuffer getBuffer(Datatype type, int field) {
            return from(field);
        }

        /** A buffer that starts at an item of an array. */
        protected final ByteBuffer getBuffer(Datatype type, int field, int index) throws MPIException {
            return from(Math.toIntExact(field + index * type.map().extent));
        }

        private ByteBuffer from(int offset) {
            return start + offset == 0 ? buffer : MPI.slice(buffer, start + offset);
        }
    }
}
