/** The arithmetic of Cartesian grids, for the API and for both MPI dialects. */
@NullMarked
package io.muster.internal.grid;

import org.jspecify.annotations.NullMarked;
