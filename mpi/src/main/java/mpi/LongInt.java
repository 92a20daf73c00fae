package mpi;

/** Reads and writes items of {@link MPI#LONG_INT}. */
public final class LongInt extends Struct {
    LongInt() {
        super(MPI.LONG_INT);
    }

    @Override
    protected Data newData() {
        return new Data();
    }

    /** One pair in a buffer. */
    public final class Data extends Struct.Data {
        /** A pair in no buffer yet; {@link Struct#getData(byte[])} and its like give one that is. */
        public Data() {}

        /** Reads the value. */
        public long getValue() {
            return getLong(0);
        }

        /** Reads the index. */
        public int getIndex() {
            return getInt(Long.BYTES);
        }

        /** Writes the value. */
        public void putValue(long value) {
            putLong(0, value);
        }

        /** Writes the index. */
        public void putIndex(int index) {
            putInt(Long.BYTES, index);
        }
    }
}
