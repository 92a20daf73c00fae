/** Repartitions a stream of records among ranks, within a fixed memory budget. */
@NullMarked
package io.muster.shuffle;

import org.jspecify.annotations.NullMarked;
