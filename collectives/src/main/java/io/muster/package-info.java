/**
 * MPI-style collectives for JVM processes. Start at {@link io.muster.Muster}, which gives a
 * {@link io.muster.Communicator}; data lies in {@link io.muster.Span}s.
 */
@NullMarked
package io.muster;

import org.jspecify.annotations.NullMarked;
