package io.muster.tests.catalogue;

import static io.muster.spi.SharedMemorySteps.ALL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.EngineProbe;
import io.muster.MismatchException;
import io.muster.Op;
import io.muster.Span;
import io.muster.junit.Ranks;
import io.muster.spi.Algorithm;
import io.muster.spi.Collective;
import io.muster.spi.PlanBuilder;
import io.muster.spi.SharedMemorySteps;
import io.muster.spi.Slice;
import io.muster.tests.support.Trial;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A user's allreduce, made of the SPI's shared-memory steps, on real ranks. */
class UsersSharedMemoryStepsTest {
    private static volatile Consumer<PlanBuilder> steps;
    private static volatile List<String> restrictions;

    private final ClassLoader original = Thread.currentThread().getContextClassLoader();
    private final Ranks ranks = Ranks.of(3).set("allreduce.algorithm", "mine");

    public static final class Mine implements Algorithm {
        @Override
        public Collective collective() {
            return Collective.ALLREDUCE;
        }

        @Override
        public String name() {
            return "mine";
        }

        @Override
        public List<String> restrictions() {
            return restrictions;
        }

        @Override
        public void plan(PlanBuilder plan) {
            steps.accept(plan);
        }
    }

    @BeforeEach
    void install(@TempDir Path root) throws IOException {
        restrictions = List.of("one_node", "shared_memory");
        Path services = Files.createDirectories(root.resolve("META-INF/services"));
        Files.writeString(services.resolve(Algorithm.class.getName()), Mine.class.getName());
        Thread.currentThread()
                .setContextClassLoader(
                        new URLClassLoader(new URL[] {root.toUri().toURL()}, original));
    }

    @AfterEach
    void uninstall() {
        Thread.currentThread().setContextClassLoader(original);
    }

    @Test
    void aPlanOfOneStepTakesTheEnginesFastPath() {
        steps = plan -> plan.sharedMemory().fold(ALL, plan.input(), plan.output());
        ranks.run(world -> {
            assertThat(world.allreduce(1L, Op.SUM)).isEqualTo(3);
            EngineProbe.assertEager(
                    world, "mine", () -> assertThat(world.allreduce(2L, Op.SUM)).isEqualTo(6));
            assertThat(EngineProbe.counters(world)).contains("2  allreduce/mine");
        });
    }

    @Test
    void aChainUpAndAFlatStepDownGiveTheSerialResultAtAnySize() {
        steps = plan -> {
            SharedMemorySteps shared = plan.sharedMemory();
            int[] children = plan.rank() == 2 ? new int[0] : new int[] {plan.rank() + 1};
            shared.gather(plan.rank() - 1, children, plan.input(), plan.output());
            shared.copy(0, ALL, plan.output(), plan.output());
        };
        ranks.run(world -> {
            Random random = new Random(1);
            for (int count : new int[] {0, 1, 9, 700, 200_000, 5}) {
                Trial.random(random, Collective.ALLREDUCE, 3, count).check(world);
            }
        });
    }

    @Test
    void withoutTheRestrictionsTheErrorNamesThem() {
        restrictions = List.of();
        assertFails(
                plan -> plan.sharedMemory().fold(ALL, plan.input(), plan.output()), 1, "one_node and shared_memory");
    }

    @Test
    void aSliceWithTheWrongBlocksIsRefused() {
        assertFails(plan -> plan.sharedMemory().copy(ALL, ALL, plan.input(), plan.output()), 1, "has 1 blocks, not 3");
    }

    @Test
    void blocksTooLargeToFoldAtOnceAreRefused() {
        Consumer<PlanBuilder> unsegmented = plan -> plan.sharedMemory()
                .foldBlocks(plan.input().split(3), plan.output().split(3).block(plan.rank()));
        assertFails(unsegmented, 300_000, "Cut them with forEachSegment");
    }

    @ParameterizedTest
    @ValueSource(longs = {12, 8196})
    void aPartOfARecordIsRefusedInEveryKindOfReduction(long bytes) {
        List<BiConsumer<PlanBuilder, Slice>> reductions = List.of(
                (plan, odd) -> plan.sharedMemory().fold(ALL, odd, odd),
                (plan, odd) -> plan.sharedMemory()
                        .gather(plan.rank() == 0 ? -1 : 0, plan.rank() == 0 ? new int[] {1, 2} : new int[0], odd, odd),
                (plan, odd) -> plan.reduce(odd, odd, odd));
        for (BiConsumer<PlanBuilder, Slice> reduction : reductions) {
            assertFails(plan -> reduction.accept(plan, plan.scratch(1, only -> bytes)), 1, "but a record has 8");
        }
    }

    @Test
    void ranksThatTakeDifferentKindsOfStepGetAMismatch() {
        steps = plan -> {
            Slice each = plan.join(plan.input(), plan.input(), plan.input());
            if (plan.rank() == 0) {
                plan.sharedMemory().copy(0, ALL, plan.input(), plan.output());
            } else {
                plan.sharedMemory().copyBlocks(0, ALL, each, plan.output());
            }
        };
        assertThatThrownBy(() -> ranks.run(world -> world.allreduce(1L, Op.SUM)))
                .hasCauseInstanceOf(MismatchException.class);
    }

    private void assertFails(Consumer<PlanBuilder> wrong, int count, String remedy) {
        steps = wrong;
        assertThatThrownBy(() ->
                        ranks.run(world -> world.allreduce(Span.of(new long[count]), Span.of(new long[count]), Op.SUM)))
                .hasStackTraceContaining(remedy);
    }
}
