package io.muster.tests.selection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.Blocks;
import io.muster.Communicator;
import io.muster.Muster;
import io.muster.Op;
import io.muster.Span;
import io.muster.junit.OnRanks;
import io.muster.junit.Ranks;
import io.muster.spi.Collective;
import io.muster.tests.support.Command;
import io.muster.tests.support.Trial;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SelectionOnRanksTest {
    @TempDir
    Path directory;

    static final class TwentyBcasts {
        public static void main(String[] args) {
            try (Communicator world = Muster.join()) {
                run(world);
            }
        }

        static Map<String, Long> run(Communicator world) {
            for (long call = 1; call <= 20; call++) {
                long[] value = {world.rank() == 0 ? call : 0};
                world.bcast(Span.of(value), 0);
                assertThat(value).containsExactly(call);
            }
            return world.algorithmCounts();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        bcast.algorithm=release_gather release-gather.threshold=5     | {bcast/release_gather=20}
        release-gather.threshold=5                                    | {bcast/binomial_tree=4, bcast/release_gather=16}
        num-cliques=2                                                 | {bcast/node_aware=20}
        bcast.algorithm=release_gather num-cliques=2 fallback=silent  | {bcast/node_aware=20}
        bcast.algorithm=ompi                                          | {bcast/binomial_tree=20}
        """)
    void theCountersNameWhatReallyRan(String settings, String counts) {
        assertThat(Ranks.of(4).with(settings).call(TwentyBcasts::run))
                .map(Map::toString)
                .containsOnly(counts);
    }

    @Test
    void aFallbackWarnsOncePerRankAndOneRankDumpsItsCounters() {
        String err = Command.ranks(2, TwentyBcasts.class, "--set", "dump-counters=1", "--set", "fallback=warn")
                .env("MUSTER_BCAST_ALGORITHM", "release_gather")
                .env("MUSTER_NUM_CLIQUES", 2)
                .run()
                .assertSuccess()
                .err();
        assertThat(err.lines().filter(line -> line.contains("needs one_node")))
                .hasSize(2)
                .allMatch(line -> line.endsWith("Using binomial_tree instead."));
        assertThat(err).containsOnlyOnce("20  bcast/binomial_tree");
    }

    @Test
    void aForcedAlgorithmThatCannotRunLeavesTheCommunicatorUsable() {
        Ranks.of(4).with("bcast.algorithm=release_gather num-cliques=2").run(world -> {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> TwentyBcasts.run(world))
                    .withMessageContainingAll("release_gather", "one_node", "2 nodes");
            assertThat(world.allreduce(1L, Op.SUM)).isEqualTo(4);
        });
    }

    private Path rules(String name, String rules) throws IOException {
        return Files.writeString(directory.resolve(name), "{\"version\": 1, \"rules\": {" + rules + "}}");
    }

    @Test
    void aFileCannotSendSeveralNodesToAnAlgorithmForOne() throws IOException {
        Path file = rules("rules.json", "\"bcast\": [{\"use\": \"release_gather\"}, {\"use\": \"flattree\"}]");
        assertThat(Ranks.of(4).set("num-cliques", 2).set("rules", file).call(TwentyBcasts::run))
                .containsOnly(Map.of("bcast/flattree", 20L));
    }

    @Test
    void ranksWithDifferentRulesDoNotJoin() throws IOException {
        List<Path> files = List.of(rules("a.json", ""), rules("b.json", "\"bcast\": [{\"use\": \"flattree\"}]"));
        List<CompletableFuture<Communicator>> joins = files.stream()
                .map(file -> Muster.group("rules")
                        .rank(files.indexOf(file))
                        .size(2)
                        .directory(directory)
                        .set("rules", file.toString()))
                .map(group -> CompletableFuture.supplyAsync(group::join, task -> new Thread(task).start()))
                .toList();
        for (CompletableFuture<Communicator> join : joins) {
            assertThatThrownBy(() -> join.get(2, TimeUnit.MINUTES)).cause().hasMessageContaining("file-");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"transport=tcp", "selector=mvapich2", "selector=automatic"})
    void ranksChooseAlikeWhenOnlyOneHasMuchToSend(String settings) {
        List<Map<String, Long>> counts = Ranks.of(3).with(settings).call(world -> {
            long[] sent = new long[3];
            Arrays.fill(sent, world.rank() == 1 ? 40_000 : 1);
            int[] input = new int[3 * (int) sent[0]];
            Arrays.fill(input, world.rank());
            int[] output = new int[40_002];
            world.alltoallv(Blocks.of(Span.of(input), sent), Blocks.of(Span.of(output), new long[] {1, 40_000, 1}));
            assertThat(Arrays.stream(output).sum()).isEqualTo(40_002);
            return world.algorithmCounts();
        });
        assertThat(counts).containsOnly(counts.get(0));
    }

    @ParameterizedTest
    @CsvSource({
        "3, selector=automatic",
        "4, selector=automatic num-cliques=2 reproducible=true",
        "4, selector=default",
        "5, selector=mpich num-cliques=2",
        "5, selector=ompi",
        "4, selector=mvapich2 num-cliques=2",
        "3, selector=impi"
    })
    void everySelectorGivesRightResultsAndAllRanksAgree(int size, String settings) {
        List<Map<String, Long>> counts = Ranks.of(size).with(settings).call(world -> {
            Random random = new Random(settings.hashCode());
            for (Collective collective : Collective.values()) {
                Trial trial = Trial.random(random, collective, size, 1 + random.nextInt(2000));
                trial.at(trial.root(), true).in(Trial.Style.BLOCKING).check(world);
                trial.at(0, false).check(world);
            }
            return world.algorithmCounts();
        });
        assertThat(counts).containsOnly(counts.get(0));
    }

    @OnRanks(value = 2, settings = "allreduce.algorithm=automatic")
    void automaticTimesOncePerClassAndOnlyInABlockingCall(Communicator world) {
        long[] combined = {0};
        Op sum = Op.ofLongs((left, right) -> {
                    assertThat(List.of(left, right)).containsOnly(7L);
                    combined[0]++;
                    return left + right;
                })
                .commutative();
        Span sevens = Span.of(new long[] {7, 7, 7});
        Span sums = Span.of(new long[3]);

        world.async().allreduce(sevens, sums, sum).await();
        assertThat(world.algorithmCounts()).containsExactly(Map.entry("allreduce/release_gather", 1L));
        assertThat(combined[0]).isLessThanOrEqualTo(3);

        world.allreduce(sevens, sums, sum);
        assertThat(combined[0]).isGreaterThan(100);

        combined[0] = 0;
        world.allreduce(sevens.slice(0, 2), sums.slice(0, 2), sum);
        world.async().allreduce(sevens, sums, sum).await();
        assertThat(combined[0]).isLessThanOrEqualTo(5);
        assertThat(List.copyOf(world.algorithmCounts().values())).isIn(List.of(4L), List.of(1L, 3L), List.of(3L, 1L));
    }

    @Test
    void automaticKeepsTheTunedChoiceForAHugeCall() {
        assertThat(Ranks.of(2).set("selector", "automatic").call(world -> {
                    world.bcast(Span.of(new byte[17 << 20]), 0);
                    return world.algorithmCounts();
                }))
                .containsOnly(Map.of("bcast/release_gather", 1L));
    }
}
