package io.muster.internal.lab.bench;

import java.io.Serializable;

/** What a fork tells of itself. */
public sealed interface BenchEvent extends Serializable
        permits Fork, MachineInfo, Measurement, Skipped, BenchEvent.Started {
    /** The ranks have come to a point, with a share of the fork behind them. */
    record Started(Point point, double shareDone) implements BenchEvent {}
}
