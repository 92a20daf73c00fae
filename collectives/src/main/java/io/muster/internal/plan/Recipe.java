package io.muster.internal.plan;

import io.muster.spi.Collective;
import java.util.function.Consumer;

/**
 * An algorithm with its parameters fixed. Plans are cached by its identity.
 *
 * @param name with the parameters that were given, as in {@code bruck:radix=4}
 * @param usesBoard whether any rank's plan has board steps, so that the communicator must get a board first
 */
public record Recipe(Collective collective, String name, boolean usesBoard, Consumer<Planner> body) {
    @Override
    public String toString() {
        return collective + "/" + name;
    }
}
