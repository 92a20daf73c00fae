/** The flags and slots through which the ranks of one node run collectives. */
@NullMarked
package io.muster.internal.shm.board;

import org.jspecify.annotations.NullMarked;
