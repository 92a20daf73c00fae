/** Sends Apache Arrow batches through a shuffle: with one copy to write, and none to read on the same node. */
@NullMarked
package io.muster.arrow;

import org.jspecify.annotations.NullMarked;
