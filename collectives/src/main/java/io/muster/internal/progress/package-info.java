/** The gate of a join, the operations in flight, the executor of plans, and waiting. */
@NullMarked
package io.muster.internal.progress;

import org.jspecify.annotations.NullMarked;
