package courses;

import java.io.Serializable;
import java.util.Arrays;
import mpi.MPI;
import mpi.Request;

/** Objects go out, are changed, and come back. */
public final class Students {
    record Student(String name, int mark) implements Serializable {}

    public static void main(String[] args) {
        MPI.Init(args);
        int rank = MPI.COMM_WORLD.Rank();
        int size = MPI.COMM_WORLD.Size();
        Student[] all = {new Student("Ada", 0), new Student("Bo", 0), new Student("Cy", 0)};
        Student[] mine = new Student[1];
        MPI.COMM_WORLD.Scatter(all, 0, 1, MPI.OBJECT, mine, 0, 1, MPI.OBJECT, 0);
        mine[0] = new Student(mine[0].name, 90 - 15 * rank);
        Request send = MPI.COMM_WORLD.Isend(mine, 0, 1, MPI.OBJECT, 0, 5);
        if (rank == 0) {
            Request[] receives = new Request[size];
            for (int i = 0; i < size; i++) receives[i] = MPI.COMM_WORLD.Irecv(all, i, 1, MPI.OBJECT, i, 5);
            Request.Waitall(receives);
            System.out.println(String.join(
                    ", ",
                    Arrays.stream(all).map(each -> each.name + " " + each.mark).toList()));
        }
        send.Wait();
        MPI.Finalize();
    }
}
