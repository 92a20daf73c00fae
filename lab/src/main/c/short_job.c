/* examples/ShortJob.java for a native MPI.
 * usage: short_job CALLS */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  if (argc != 2) {
    fputs("usage: short_job CALLS\n", stderr);
    return 2;
  }
  MPI_Init(&argc, &argv);
  int size;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  for (long call = 1, calls = atol(argv[1]); call <= calls; call++) {
    long sum;
    MPI_Allreduce(&call, &sum, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
    if (sum != call * size) MPI_Abort(MPI_COMM_WORLD, 1);
  }
  return MPI_Finalize();
}
