import static org.junit.jupiter.api.Assertions.assertEquals;

import io.muster.Communicator;
import io.muster.Op;
import io.muster.junit.OnRanks;

class EmbedderTest {
    @OnRanks(3)
    void threadsShuffle(Communicator world) {
        assertEquals(600, Embedder.shuffledSum(world));
    }

    @OnRanks(value = 2, processes = true)
    void processesReduce(Communicator world) {
        assertEquals(2, world.allreduce(1L, Op.SUM));
    }
}
