/** The API of mpiJava 1.2, as MPJ Express has it. {@code muster run --mpi mpj} puts it on the class path. */
@NullMarked
package mpi;

import org.jspecify.annotations.NullMarked;
