package io.muster.internal.layer;

/** A message that a probe has found, and the receive that was started for it before any other could be. */
public record Claim<R, S>(R request, S data, int source, int tag) {}
