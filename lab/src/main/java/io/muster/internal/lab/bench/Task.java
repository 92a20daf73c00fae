package io.muster.internal.lab.bench;

import java.io.Serializable;
import java.util.List;

/** Contenders to time in turn at one point. Each is the name of an algorithm, or {@link #UNFORCED}. */
public record Task(Point point, List<String> contenders) implements Serializable {
    /** Whatever the settings choose. */
    public static final String UNFORCED = "muster";

    public Task {
        contenders = List.copyOf(contenders);
    }
}
