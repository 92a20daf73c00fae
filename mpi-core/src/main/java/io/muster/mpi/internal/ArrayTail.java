package io.muster.mpi.internal;

/** In place of a buffer: an array from an index on. */
public record ArrayTail(Object array, int index) {}
