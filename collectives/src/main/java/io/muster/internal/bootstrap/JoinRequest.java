package io.muster.internal.bootstrap;

import io.muster.internal.shm.Layout;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What one rank asks for.
 *
 * @param settings by name; they win over system properties and the environment
 * @param secret null to take it from the settings or the environment
 * @param cancelled polled during waits, the join's included
 * @param launched whether the ranks are those of the launcher that started this process
 */
public record JoinRequest(
        String name,
        int rank,
        int size,
        Map<String, String> settings,
        byte @Nullable [] secret,
        BooleanSupplier cancelled,
        boolean launched) {
    public JoinRequest {
        if (name.isEmpty()) {
            throw new IllegalArgumentException("a group needs a name.");
        }
        if (size < 1 || size > Layout.MOST_RANKS) {
            throw new IllegalArgumentException(
                    "the size is " + size + ", but a group has from 1 to " + Layout.MOST_RANKS + " ranks.");
        }
        if (rank < 0 || rank >= size) {
            throw new IllegalArgumentException(
                    "the rank is " + rank + ", but a group of " + size + " has ranks 0 to " + (size - 1) + ".");
        }
    }
}
