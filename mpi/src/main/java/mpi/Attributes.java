package mpi;

import io.muster.internal.serial.ObjectStreams;
import io.muster.mpi.internal.PendingError;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The attributes of a communicator or datatype. Values are kept serialized, so that each reader gets a copy. */
final class Attributes {
    private static final int FIRST_OWN_KEY = 16;
    private static final Set<Integer> KEYS = ConcurrentHashMap.newKeySet();
    private static int nextKey = FIRST_OWN_KEY;

    private final Map<Integer, byte[]> values = new ConcurrentHashMap<>();
    private Map<Integer, Integer> predefined = Map.of();

    static synchronized int createKey() {
        KEYS.add(nextKey);
        return nextKey++;
    }

    static void freeKey(int key) throws MPIException {
        if (!KEYS.remove(key)) {
            throw Environment.raise(badKey(key));
        }
    }

    /** Sets those that the world has from the start. */
    void predefine(int ranks) {
        predefined = Map.of(
                MPI.TAG_UB,
                Integer.MAX_VALUE,
                MPI.HOST,
                MPI.PROC_NULL,
                MPI.IO,
                MPI.ANY_SOURCE,
                MPI.WTIME_IS_GLOBAL,
                0,
                MPI.APPNUM,
                0,
                MPI.LASTUSEDCODE,
                MPI.ERR_LASTCODE,
                MPI.UNIVERSE_SIZE,
                ranks);
    }

    void copyFrom(Attributes other) {
        values.putAll(other.values);
        predefined = other.predefined;
    }

    void set(int key, @Nullable Object value) throws MPIException {
        if (!KEYS.contains(key)) {
            throw badKey(key);
        }
        try {
            values.put(key, ObjectStreams.write(value));
        } catch (IOException e) {
            throw new MPIException(e);
        }
    }

    @Nullable
    Object get(int key) throws MPIException {
        byte[] bytes = values.get(key);
        if (bytes == null) {
            if (key < 0 || (key >= FIRST_OWN_KEY && !KEYS.contains(key))) {
                throw badKey(key);
            }
            return predefined.get(key);
        }
        try {
            return ObjectStreams.readAny(bytes);
        } catch (IOException e) {
            throw new MPIException(e);
        }
    }

    void delete(int key) {
        if (values.remove(key) == null && !KEYS.contains(key)) {
            throw badKey(key);
        }
    }

    private static PendingError badKey(int key) {
        return new PendingError(
                key == MPI.KEYVAL_INVALID ? MPI.ERR_KEYVAL : MPI.ERR_OTHER,
                "the key " + key + " is predefined, freed or unknown. Use one from createKeyval.");
    }
}
