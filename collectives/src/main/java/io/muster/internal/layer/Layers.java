package io.muster.internal.layer;

import java.lang.reflect.Method;

/** Finds the inside of a communicator, which the public API does not show. */
public final class Layers {
    private Layers() {}

    public static Layer of(AutoCloseable communicator) {
        try {
            Method layer = communicator.getClass().getDeclaredMethod("layer");
            layer.setAccessible(true);
            return (Layer) layer.invoke(communicator);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(communicator + " is no communicator.", e);
        }
    }
}
