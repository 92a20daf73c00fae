package io.muster.internal.lab.bench;

import java.util.Map;

/** Where rank 0 ran, and under which settings. */
public record MachineInfo(String cpu, int cpus, String os, String jdk, int nodes, Map<String, String> settings)
        implements BenchEvent {}
