package io.muster.internal.bootstrap;

import io.muster.internal.shm.Layout;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What one rank asks for.
 *
 * @param settings by name; they win over system properties and the environment
 * @param secret null to take it from the settings or the environment
 * @param cancelled polled during waits, the join's included
 * @param launched whether the ranks are those of the launcher that started this process
 * @param origin how the group came from the one that the program joined
 */
public record JoinRequest(
        String name,
        int rank,
        int size,
        Map<String, String> settings,
        byte @Nullable [] secret,
        BooleanSupplier cancelled,
        boolean launched,
        Origin origin) {
    /**
     * A shrink numbers the survivors anew.
     *
     * @param launched whether the first group's ranks were those of the launcher
     * @param ranks gives a rank's number in the first group
     */
    public record Origin(boolean launched, IntUnaryOperator ranks) {}

    /** For a group that is not the result of a shrink. */
    public JoinRequest(
            String name,
            int rank,
            int size,
            Map<String, String> settings,
            byte @Nullable [] secret,
            BooleanSupplier cancelled,
            boolean launched) {
        this(
                name,
                rank,
                size,
                settings,
                secret,
                cancelled,
                launched,
                new Origin(launched, IntUnaryOperator.identity()));
    }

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
