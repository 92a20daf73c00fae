package io.muster.internal.os;

import java.lang.ref.Cleaner;

/**
 * Gives memory back only once its owner is unreachable, so that a use after close, even one that races with the close,
 * touches valid addresses. Its one thread ends when Muster's classes are unloaded.
 */
public final class Reclaimer {
    private static final Cleaner CLEANER = Cleaner.create();

    private Reclaimer() {}

    /** The action must not refer to the owner, or it would never run. */
    public static void register(Object owner, Runnable release) {
        CLEANER.register(owner, release);
    }
}
