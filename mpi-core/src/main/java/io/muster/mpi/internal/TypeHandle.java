package io.muster.mpi.internal;

import org.jspecify.annotations.Nullable;

/** What a dialect's datatype is to the calls. */
public abstract class TypeHandle {
    /** Null unless calls may use the type. */
    private @Nullable TypeMap committed;

    protected TypeHandle(@Nullable TypeMap committed) {
        this.committed = committed;
    }

    protected final void allowUse(@Nullable TypeMap map) {
        committed = map;
    }

    /** Why calls may not use it. */
    protected abstract PendingError unusable();

    final TypeMap usable() {
        TypeMap usable = committed;
        if (usable == null) {
            throw unusable();
        }
        return usable;
    }
}
