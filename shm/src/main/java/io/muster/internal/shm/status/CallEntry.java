package io.muster.internal.shm.status;

/**
 * One call, as its rank wrote it down.
 *
 * @param context the communicator
 * @param digest chained over the communicator's calls up to this one
 * @param signature collective, root, type and op, packed
 */
public record CallEntry(long context, long number, long digest, long signature, long bytes, String algorithm) {}
