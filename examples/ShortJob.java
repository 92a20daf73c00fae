import io.muster.Communicator;
import io.muster.Muster;
import io.muster.Op;

/**
 * Some allreduces of one long, and nothing else. Timed from outside, it shows what starting and warming up cost.
 *
 * <pre>time bin/muster run -n 2 examples/ShortJob.java CALLS</pre>
 */
public final class ShortJob {
    private ShortJob() {}

    public static void main(String[] args) {
        long calls = args.length == 0 ? 1 : Long.parseLong(args[0]);
        try (Communicator world = Muster.join()) {
            for (long call = 1; call <= calls; call++) {
                long sum = world.allreduce(call, Op.SUM);
                if (sum != call * world.size()) world.abort("call " + call + " gave " + sum);
            }
        }
    }
}
