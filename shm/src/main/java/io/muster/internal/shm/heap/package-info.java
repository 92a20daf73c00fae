/** The shared heap, from which shared spans and derived boards come. */
@NullMarked
package io.muster.internal.shm.heap;

import org.jspecify.annotations.NullMarked;
