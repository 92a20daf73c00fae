package courses;

import java.io.Serializable;
import java.util.TreeMap;
import mpi.Datatype;
import mpi.MPI;
import mpi.Op;
import mpi.User_function;

/** Maps are merged by a user's op. */
public final class WordCounts {
    record Counts(TreeMap<String, Integer> byWord) implements Serializable {}

    static final class Merge extends User_function {
        @Override
        public void Call(Object in, int inOffset, Object inOut, int inOutOffset, int count, Datatype type) {
            Counts into = ((Counts[]) inOut)[inOutOffset];
            ((Counts[]) in)[inOffset].byWord.forEach((word, times) -> into.byWord.merge(word, times, Integer::sum));
        }
    }

    public static void main(String[] args) {
        MPI.Init(args);
        int rank = MPI.COMM_WORLD.Rank();
        int size = MPI.COMM_WORLD.Size();
        String[] words = "to be or not to be".split(" ");
        Counts[] mine = {new Counts(new TreeMap<>())};
        for (int i = rank; i < words.length; i += size) mine[0].byWord.merge(words[i], 1, Integer::sum);
        Counts[] total = new Counts[1];
        MPI.COMM_WORLD.Reduce(mine, 0, total, 0, 1, MPI.OBJECT, new Op(new Merge(), true), 0);
        if (rank == 0) System.out.println(total[0].byWord);
        MPI.Finalize();
    }
}
