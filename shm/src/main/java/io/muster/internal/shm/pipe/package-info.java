/** The rings that carry messages between two ranks of one node. */
@NullMarked
package io.muster.internal.shm.pipe;

import org.jspecify.annotations.NullMarked;
