package courses;

import mpi.MPI;
import mpi.Status;

/** Every rank greets rank 0. */
public final class Hello {

    public static void main(String[] args) {
        String[] own = MPI.Init(args);
        int rank = MPI.COMM_WORLD.Rank();
        int size = MPI.COMM_WORLD.Size();
        char[] message = own[0].toCharArray();
        if (rank > 0) {
            MPI.COMM_WORLD.Send(message, 0, message.length, MPI.CHAR, 0, 99);
        } else {
            int greeted = 1;
            char[] buffer = new char[100];
            for (int i = 1; i < size; i++) {
                Status status = MPI.COMM_WORLD.Recv(buffer, 0, 100, MPI.CHAR, MPI.ANY_SOURCE, MPI.ANY_TAG);
                if (new String(buffer, 0, status.Get_count(MPI.CHAR)).equals(own[0]) && status.source > 0) greeted++;
            }
            System.out.println(greeted + " ranks of " + args[1] + " greeted " + own[0]);
        }
        MPI.Finalize();
    }
}
