package io.muster.internal.lab.bench;

import java.io.Serializable;

/** What rank 0 tells the launcher. */
public sealed interface Finding extends Serializable permits Machine, Measurement, Skipped, Finding.Started {
    /** Task {@code number}, counting from 1, has begun. */
    record Started(Point point, int number, int tasks) implements Finding {}
}
