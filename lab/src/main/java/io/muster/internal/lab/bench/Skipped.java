package io.muster.internal.lab.bench;

/** A contender that cannot run at a point. */
public record Skipped(Point point, String contender, String reason) implements BenchEvent {}
