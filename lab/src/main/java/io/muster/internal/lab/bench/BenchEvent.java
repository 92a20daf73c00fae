package io.muster.internal.lab.bench;

import java.io.Serializable;

/** What rank 0 tells the launcher. */
public sealed interface BenchEvent extends Serializable permits MachineInfo, Measurement, Skipped, BenchEvent.Started {
    /** Task {@code number}, counting from 1, has begun. */
    record Started(Point point, int number, int tasks) implements BenchEvent {}
}
