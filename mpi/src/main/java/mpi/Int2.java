package mpi;

/** Reads and writes items of {@link MPI#INT2}. */
public final class Int2 extends Struct {
    Int2() {
        super(MPI.INT2);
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
        public int getValue() {
            return getInt(0);
        }

        /** Reads the index. */
        public int getIndex() {
            return getInt(Integer.BYTES);
        }

        /** Writes the value. */
        public void putValue(int value) {
            putInt(0, value);
        }

        /** Writes the index. */
        public void putIndex(int index) {
            putInt(Integer.BYTES, index);
        }
    }
}
