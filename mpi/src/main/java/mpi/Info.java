package mpi;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Hints, as keys and values in the order of their first setting. Muster keeps them and acts on none. */
public final class Info implements Freeable, Cloneable {
    private @Nullable Map<String, String> entries;

    /** An empty set of hints. */
    public Info() throws MPIException {
        this(Map.of());
    }

    Info(@Nullable Map<String, String> entries) {
        this.entries = entries == null ? null : Collections.synchronizedMap(new LinkedHashMap<>(entries));
    }

    /** Gives a key a value. */
    public void set(String key, String value) throws MPIException {
        checkLength("key", key, MPI.MAX_INFO_KEY, MPI.ERR_INFO_KEY);
        checkLength("value", value, MPI.MAX_INFO_VAL, MPI.ERR_INFO_VALUE);
        entries().put(key, value);
    }

    /** A key's value, or null if it has none. */
    public @Nullable String get(String key) throws MPIException {
        return entries().get(key);
    }

    /** Removes a key, which must be there. */
    public void delete(String key) throws MPIException {
        if (entries().remove(key) == null) {
            throw Environment.raise(MPI.ERR_INFO_NOKEY, "the info has no key " + key + ".");
        }
    }

    /** The number of keys. */
    public int size() throws MPIException {
        return entries().size();
    }

    /** The key at an index. */
    public String getKey(int index) throws MPIException {
        if (index < 0 || index >= size()) {
            throw Environment.raise(MPI.ERR_ARG, "there is no key " + index + " among " + size() + ".");
        }
        return List.copyOf(entries().keySet()).get(index);
    }

    /** A copy. */
    public Info dup() throws MPIException {
        return new Info(entries());
    }

    /** A copy. */
    @Override
    public Info clone() {
        return new Info(entries);
    }

    @Override
    public void free() throws MPIException {
        entries().clear();
        entries = null;
    }

    /** Whether this is {@link MPI#INFO_NULL} or has been freed. */
    public boolean isNull() {
        return entries == null;
    }

    /** Lays another's hints over these. */
    void addAll(Info other) throws MPIException {
        if (!other.isNull()) {
            entries().putAll(other.entries());
        }
    }

    private Map<String, String> entries() throws MPIException {
        if (entries == null) {
            throw Environment.raise(MPI.ERR_INFO, "the info is null or has been freed.");
        }
        return entries;
    }

    private static void checkLength(String role, String text, int limit, int errorClass) throws MPIException {
        if (text.isEmpty() || text.length() >= limit) {
            throw Environment.raise(
                    errorClass,
                    "the " + role + " has " + text.length() + " characters; give 1 to " + (limit - 1) + ".");
        }
    }
}
