package io.muster.shuffle;

import io.muster.Communicator;
import io.muster.internal.layer.Layer;
import java.lang.reflect.Method;

/** Finds the inside of a communicator, which the public API does not show. */
final class Layers {
    private Layers() {}

    static Layer of(Communicator ranks) {
        try {
            Method layer = Communicator.class.getDeclaredMethod("layer");
            layer.setAccessible(true);
            return (Layer) layer.invoke(ranks);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("muster-shuffle needs muster-collectives of its own version.", e);
        }
    }
}
