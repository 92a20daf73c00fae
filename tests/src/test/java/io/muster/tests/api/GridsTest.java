package io.muster.tests.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.Communicator;
import io.muster.Grid;
import io.muster.Op;
import io.muster.Request;
import io.muster.Span;
import io.muster.Status;
import io.muster.internal.grid.Cartesian;
import io.muster.junit.OnRanks;
import io.muster.junit.Ranks;
import io.muster.tests.support.Command;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GridsTest {
    @ParameterizedTest
    @CsvSource({"1, 1", "2, 1", "5, 1", "6, 2"})
    void neighboursExchangeAndEdgesDoNothing(int size, int nodes) {
        Ranks.of(size).set("num-cliques", nodes).run(world -> {
            try (Grid grid = world.grid(new int[] {0, 0}, new boolean[] {false, true})) {
                int columns = size == 6 ? 2 : 1;
                int row = world.rank() / columns;
                assertThat(grid.dimensions()).containsExactly(size / columns, columns);
                assertThat(grid.coordinates()).containsExactly(row, world.rank() % columns);
                assertThat(grid.rankAt(row, -1)).isEqualTo(row * columns + columns - 1);
                assertThat(grid.neighbor(1, Integer.MIN_VALUE)).isEqualTo(world.rank());

                int[] halo = {-7};
                Status status = grid.communicator()
                        .sendrecv(
                                Span.of(new int[] {world.rank()}),
                                grid.neighbor(0, 1),
                                0,
                                Span.of(halo),
                                grid.neighbor(0, -1),
                                0);
                assertThat(halo).containsExactly(row == 0 ? -7 : world.rank() - columns);
                assertThat(status.source()).isEqualTo(row == 0 ? Communicator.NO_RANK : world.rank() - columns);
                try (Grid column = grid.subgrid(true, false)) {
                    assertThat(column.coordinates()).containsExactly(row);
                    assertThat(column.communicator().allreduce(1L, Op.SUM)).isEqualTo(size / columns);
                }
            }
        });
    }

    @OnRanks(1)
    void everyKindOfMessageTakesNoRank(Communicator world) {
        Span data = Span.of(new long[] {3});
        int nobody = Communicator.NO_RANK;
        world.sendSynchronous(data, nobody, 0);
        world.async().send(data, nobody, 0).await();
        Request again = world.persistent().receive(data, nobody, 0);
        assertThat(List.of(
                        world.receive(data, nobody, 0),
                        world.probe(nobody, 0),
                        world.tryProbe(nobody, 0).orElseThrow(),
                        again.start().await().status(),
                        again.start().await().status()))
                .allMatch(status -> status.source() == nobody && status.bytes() == 0);
        assertThat(world.tryProbe(Communicator.ANY_SOURCE, Communicator.ANY_TAG))
                .isEmpty();
        assertThat(data.getLong(0)).isEqualTo(3);
    }

    @Test
    void lengthsAreAsNearlyEqualAsCanBe() {
        assertThat(Cartesian.balanced(72, new int[2])).containsExactly(9, 8);
        assertThat(Cartesian.balanced(24, new int[] {0, 4, 0})).containsExactly(3, 4, 2);
        assertThat(Cartesian.balanced(7, new int[3])).containsExactly(7, 1, 1);
    }

    @OnRanks(2)
    void aGridThatDoesNotFitIsRefused(Communicator world) {
        assertThatThrownBy(() -> world.grid(new int[] {3, 0}, new boolean[2]))
                .hasMessageContaining("cannot hold exactly 2 ranks");
        assertThatThrownBy(() -> world.grid(new int[] {2}, new boolean[2]))
                .hasMessageContaining("2 periodic flags for 1");
        assertThatThrownBy(() -> world.grid(new int[] {2}, new boolean[] {world.rank() == 0}))
                .hasMessageContaining("different grids");
    }

    @ParameterizedTest
    @CsvSource({"Jacobi, 13, 1", "WorkQueue, 100000, 2"})
    @Tag("slow")
    void theExamplesGiveOneAnswerOnAnyRanks(String name, int size, int nodes) {
        Path example = Command.projectRoot().resolve("examples/" + name + ".java");
        // By symmetry, a plate with one hot edge of four settles at a quarter of its heat.
        assertThat(Command.muster("run", "-n", 4, "--set", "num-cliques=" + nodes, example, size)
                        .run()
                        .assertSuccess()
                        .lines())
                .containsExactly(name.equals("Jacobi") ? "mean temperature 25.000000" : "77031 takes 350 steps");
    }
}
