package io.muster.internal.net;

/**
 * Who this rank is to the others.
 *
 * @param job tells this job from others that may answer at the same address
 */
public record Credentials(String job, Secret secret, int rank) {}
