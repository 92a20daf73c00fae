package mpi;

/** Reads and writes items of {@link MPI#SHORT_INT}. */
public final class ShortInt extends Struct {
    ShortInt() {
        super(MPI.SHORT_INT);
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
        public short getValue() {
            return getShort(0);
        }

        /** Reads the index. */
        public int getIndex() {
            return getInt(Integer.BYTES);
        }

        /** Writes the value. */
        public void putValue(short value) {
            putShort(0, value);
        }

        /** Writes the index. */
        public void putIndex(int index) {
            putInt(Integer.BYTES, index);
        }
    }
}
