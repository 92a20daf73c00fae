/**
 * The API of Open MPI 5.0's Java bindings, on Muster. Start at {@link mpi.MPI}.
 *
 * <p>A buffer is a primitive array or an NIO buffer. It is used from index 0, whatever its position and limit, and its
 * bytes are taken to be in native order. Calls that return a request need direct buffers. Counts and displacements are
 * in items of the datatype, unless a method says bytes.
 */
@NullMarked
package mpi;

import org.jspecify.annotations.NullMarked;
