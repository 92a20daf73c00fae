/** What the two MPI dialects share: datatypes, and calls on buffers of items. */
@NullMarked
package io.muster.mpi.internal;

import org.jspecify.annotations.NullMarked;
