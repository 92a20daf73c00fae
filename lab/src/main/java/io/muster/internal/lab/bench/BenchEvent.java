package io.muster.internal.lab.bench;

import java.io.Serializable;

/** What a fork tells of itself. */
public sealed interface BenchEvent extends Serializable
        permits Fork, MachineInfo, Measurement, Skipped, BenchEvent.Started {
    /** Task {@code number}, counting from 1, has begun. */
    record Started(Point point, int number, int tasks) implements BenchEvent {}
}
