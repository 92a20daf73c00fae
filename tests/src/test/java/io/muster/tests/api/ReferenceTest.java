package io.muster.tests.api;

import io.muster.Type;
import io.muster.junit.Ranks;
import io.muster.spi.Collective;
import io.muster.tests.support.ReferenceOp;
import io.muster.tests.support.Trial;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whole calls against a serial reference. A failure prints its trial; {@code -Dseed=N} draws other trials. */
class ReferenceTest {
    private static final long SEED = Long.getLong("seed", 1);

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9})
    void randomCalls(int size) {
        checkRandomCalls(Ranks.of(size), 16);
    }

    @ParameterizedTest
    @CsvSource({
        "2, transport=tcp",
        "3, transport=tcp",
        "4, num-cliques=2",
        "5, num-cliques=2",
        "6, num-cliques=3 cliques-by-block=true",
        "7, num-cliques=3",
        "5, num-cliques=2 reproducible=true"
    })
    void randomCallsAcrossNodes(int size, String settings) {
        checkRandomCalls(Ranks.of(size).with(settings), 10);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 5, 6, 7, 8})
    void countsAroundTheNumberOfRanksAtEveryRoot(int size) {
        Ranks.of(size).run(world -> {
            Random random = new Random(SEED);
            for (Collective collective : Collective.values()) {
                for (int count : new int[] {0, 1, size - 1, size + 1}) {
                    for (int root = 0; root < (collective.isRooted() ? size : 1); root++) {
                        Trial.random(random, collective, size, count)
                                .at(root, false)
                                .check(world);
                        Trial.random(random, collective, size, count)
                                .at(root, true)
                                .check(world);
                    }
                }
            }
        });
    }

    /** Slots, pipes and segments are all powers of two in size, up to 256 KiB. */
    @ParameterizedTest
    @CsvSource({"2, transport=auto", "3, transport=auto", "3, num-cliques=2"})
    void oneElementPastEachPowerOfTwo(int size, String settings) {
        Ranks.of(size).with(settings).run(world -> {
            Random random = new Random(SEED);
            for (Collective collective : Collective.values()) {
                for (int count = 4; count <= 1 << 15; count *= 2) {
                    Trial.random(random, collective, size, count + 1)
                            .with(Type.LONG, ReferenceOp.SUM)
                            .check(world);
                }
            }
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 4})
    void everyOpOnEveryType(int size) {
        Ranks.of(size).run(world -> {
            Random random = new Random(SEED);
            for (ReferenceOp fold : ReferenceOp.values()) {
                for (Type type : fold.types()) {
                    for (int count : new int[] {5, 4099}) {
                        Trial.random(random, Collective.ALLREDUCE, size, count)
                                .with(type, fold)
                                .check(world);
                    }
                }
            }
        });
    }

    @ParameterizedTest
    @CsvSource({"3, transport=auto", "5, transport=auto", "5, num-cliques=2", "5, transport=tcp"})
    void anOpThatDoesNotCommuteIsFoldedInRankOrder(int size, String settings) {
        Ranks.of(size).with(settings).run(world -> {
            Random random = new Random(SEED);
            for (Collective collective : Collective.values()) {
                for (int count : collective.reduces() ? new int[] {1, 7, 6000} : new int[0]) {
                    Trial trial = Trial.random(random, collective, size, count);
                    trial.with(Type.LONG, ReferenceOp.MATRIX)
                            .at(2, trial.inPlace())
                            .check(world);
                }
            }
        });
    }

    private static void checkRandomCalls(Ranks ranks, int rounds) {
        ranks.run(world -> {
            Random random = new Random(SEED * 31 + world.size());
            for (int round = 0; round < rounds; round++) {
                for (Collective collective : Collective.values()) {
                    int largest = (1 << random.nextInt(17)) / world.size();
                    Trial.random(random, collective, world.size(), random.nextInt(largest + 2))
                            .check(world);
                }
            }
        });
    }
}
