/**
 * The catalogue of algorithms. {@link io.muster.internal.algorithms.BuiltInAlgorithms} binds each name to a family and
 * its parameters. In the comments P is the number of ranks, r this rank, Q the largest power of two up to P, m the
 * bytes of a vector and b those of a block.
 */
@NullMarked
package io.muster.internal.algorithms;

import org.jspecify.annotations.NullMarked;
