package io.muster.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.muster.Blocks;
import io.muster.Communicator;
import io.muster.MismatchException;
import io.muster.Op;
import io.muster.Request;
import io.muster.Span;
import io.muster.Type;
import io.muster.internal.algorithms.Catalogue;
import io.muster.internal.algorithms.Entry;
import io.muster.junit.Ranks;
import io.muster.spi.Collective;
import io.muster.tests.support.ReferenceOp;
import io.muster.tests.support.Trial;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Ranks that make different calls. {@code -Dmismatch.all=true} tries every algorithm, not one of each family. */
class MismatchTest {
    private static final Duration DEADLINE = Duration.ofMinutes(2);

    /** It leaves no rank's uneven block empty, which would be the same at any count. */
    private static final long SEED = 9;

    @Test
    void everyFamilyAndStyleNoticesAnotherCountOrRoot() {
        List<Runnable> cases = new ArrayList<>();
        Set<Object> seen = new HashSet<>();
        Catalogue catalogue = Catalogue.of(List.of());
        for (Collective collective : Collective.values()) {
            for (Entry entry : catalogue.entries(collective)) {
                boolean isNew = collective != Collective.BARRIER && (seen.add(entry.family()) | seen.add(collective));
                if (isNew
                        || (Boolean.getBoolean("mismatch.all")
                                && entry.aliasOf().isEmpty())) {
                    for (Trial.Style style : Trial.Style.values()) {
                        int variant = cases.size() + cases.size() / 3;
                        cases.add(() -> deviate(entry, style, variant));
                    }
                }
            }
        }
        assertThat(cases).hasSizeGreaterThan(30);
        AtOnce.run(cases);
    }

    private static void deviate(Entry entry, Trial.Style style, int variant) {
        Collective collective = entry.collective();
        Trial usual = new Trial(collective, Type.LONG, ReferenceOp.SUM, 12, 0, false, style, SEED);
        Trial odd = collective.isRooted() && variant % 2 == 0
                ? usual.at(2, false)
                : new Trial(
                        collective == Collective.BARRIER ? Collective.BCAST : collective,
                        Type.LONG,
                        ReferenceOp.SUM,
                        variant % 4 == 1 ? 20_000 : 400,
                        0,
                        false,
                        style,
                        SEED);
        Wiring wiring =
                entry.restrictions().toString().contains("one_node") ? Wiring.SHARED : Wiring.values()[variant % 3];
        Ranks ranks = wiring.ranks(4).set("fallback", "silent").set(collective + ".algorithm", entry.name());
        messages(ranks, world -> (world.rank() == variant % 4 ? odd : usual).check(world));
    }

    @Test
    void theMessageShowsBothCalls() {
        AtOnce.overEachWiring(wiring -> {
            assertAllSay(
                    wiring,
                    world -> world.bcast(longs(1024), world.rank() == 2 ? 1 : 0),
                    "call 1 on world",
                    "bcast(root=0, 1024 LONG)",
                    "bcast(root=1, 1024 LONG)");
            assertAllSay(
                    wiring,
                    world -> world.bcast(world.rank() == 1 ? Span.of(new double[4]) : longs(4), 0),
                    "4 LONG",
                    "4 DOUBLE");
            assertAllSay(wiring, world -> world.allreduce(1L, world.rank() == 0 ? Op.MAX : Op.SUM), "MAX", "SUM");
            assertAllSay(wiring, world -> world.bcast(longs(world.rank() == 1 ? 4 : 8), 0), "4 LONG", "8 LONG");
        });
    }

    @Test
    void alltoallvComparesEachPairOfCountsZerosIncluded() {
        AtOnce.overEachWiring(wiring -> {
            for (long expected : new long[] {4, 0}) {
                assertAllSay(
                        wiring,
                        world -> world.alltoallv(
                                Blocks.of(longs(24), new long[] {8, 8, 8}), Blocks.of(longs(24), new long[] {
                                    world.rank() == 1 ? expected : 8, 8, 8
                                })),
                        "rank 0 sends 8 elements",
                        "rank 1 expects " + expected + " elements");
            }
        });
    }

    @Test
    void differentCollectivesAreNoticedThoughNothingIsSent() {
        AtOnce.overEachWiring(wiring -> {
            Consumer<Communicator> allReceive = world -> {
                if (world.rank() == 0) {
                    world.gather(longs(1), longs(3), 0);
                } else {
                    world.bcast(longs(1), 0);
                }
            };
            assertAllSay(wiring, allReceive, "gather(root=0", "bcast(root=0");
        });
    }

    @Test
    void aLoopOfTestsNoticesToo() {
        AtOnce.overEachWiring(wiring -> assertAllSay(
                wiring,
                world -> {
                    Request request = world.async().bcast(longs(1), (world.rank() + 1) % 3);
                    while (!request.test()) Thread.yield();
                },
                "bcast(root="));
    }

    @Test
    void aRankThatHasClosedIsNamed() {
        AtOnce.overEachWiring(wiring -> wiring.ranks(3).within(DEADLINE).run(world -> {
            world.barrier();
            if (world.rank() != 1) {
                assertThat(catchThrowable(world::barrier))
                        .isInstanceOf(MismatchException.class)
                        .hasMessageContaining("rank 1, which has closed");
            }
        }));
    }

    @Test
    void aRankThatHasClosedADerivedCommunicatorIsNamed() {
        List<Consumer<Communicator>> calls = List.of(Communicator::barrier, copy -> copy.receive(longs(1), 1, 0));
        AtOnce.overEachWiring(wiring -> calls.forEach(call -> {
            CountDownLatch noticed = new CountDownLatch(1);
            wiring.ranks(2).within(DEADLINE).run(world -> {
                Communicator copy = world.dup();
                if (world.rank() == 1) {
                    copy.close();
                    assertThat(noticed.await(1, TimeUnit.MINUTES)).isTrue();
                } else {
                    Throwable thrown = catchThrowable(() -> call.accept(copy));
                    noticed.countDown();
                    assertThat(thrown).isInstanceOf(MismatchException.class).hasMessageContainingAll("rank 1", "close");
                }
            });
        }));
    }

    @Test
    void ranksThatWaitForEachOtherAreToldSo() {
        List<String> messages = messages(Ranks.of(2), world -> {
            if (world.rank() == 0) {
                world.barrier();
            } else {
                world.receive(longs(1), 0, 7);
            }
        });
        assertThat(messages)
                .allSatisfy(message -> assertThat(message)
                        .startsWith("deadlock: rank 0 waits in barrier #1 on world for rank 1")
                        .contains("rank 1 waits in receive(from=0, tag=7) on world for rank 0"));
    }

    private static void assertAllSay(Wiring wiring, Consumer<Communicator> call, String... parts) {
        assertThat(messages(wiring.ranks(3), call))
                .as(wiring + " " + Arrays.toString(parts))
                .allSatisfy(message -> assertThat(message).contains(parts));
    }

    /** Every rank must learn of the mismatch, in the call or in the barrier after it. */
    private static List<String> messages(Ranks ranks, Consumer<Communicator> call) {
        return ranks.within(DEADLINE).call(world -> {
            try {
                call.accept(world);
                world.barrier();
            } catch (MismatchException e) {
                return e.getMessage();
            }
            throw new AssertionError("rank " + world.rank() + " noticed nothing");
        });
    }

    private static Span longs(int count) {
        return Span.of(new long[count]);
    }
}
