package io.muster.internal.lab.verify;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.internal.algorithms.Catalogue;
import io.muster.internal.plan.Planner;
import io.muster.spi.Algorithm;
import io.muster.spi.Collective;
import io.muster.spi.Notes;
import io.muster.spi.PlanBuilder;
import io.muster.spi.Slice;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class VerifierTest {
    private record Mine(Collective collective, List<String> restrictions, Consumer<PlanBuilder> body)
            implements Algorithm {
        @Override
        public String name() {
            return "mine";
        }

        @Override
        public void plan(PlanBuilder plan) {
            body.accept(plan);
        }

        CheckResult verifyAt(Integer... rankCounts) {
            return new Verifier(Catalogue.of(List.of(this)), List.of(rankCounts)).verify(collective, name());
        }
    }

    @Test
    void everyRootIsTriedOnOneNodeAndOnSeveral() {
        Set<String> seen = new HashSet<>();
        CheckResult verdict = new Mine(Collective.BCAST, List.of(), plan -> {
                    seen.add(plan.root() + " " + (((Planner) plan).topology().nodes() > 1));
                    flatBcast(plan, plan.root());
                })
                .verifyAt(17);
        assertThat(verdict.outcome()).isEqualTo(CheckResult.Outcome.PASSED);
        assertThat(seen).hasSize(2 * 17);
    }

    @Test
    void aReportNamesTheAlgorithmAndTheCase() {
        CheckResult verdict = new Mine(Collective.BCAST, List.of(), plan -> flatBcast(plan, 0)).verifyAt(1, 2);
        assertThat(verdict.toString()).startsWith("FAILED   bcast/mine").contains("case: 2 ranks on 1 node, root 1");
    }

    @Test
    void restrictionsSayWhichCasesApply() {
        Consumer<PlanBuilder> backwards = plan -> {
            if (plan.rank() != plan.root()) {
                plan.send(plan.root(), plan.input());
                return;
            }
            Slice theirs = plan.scratchLike(plan.input());
            plan.receive(plan.root() + 1, theirs).await();
            plan.reduce(plan.input(), theirs, plan.output());
        };
        assertThat(new Mine(Collective.REDUCE, List.of("ranks=2"), backwards)
                        .verifyAt(2, 3)
                        .detail())
                .startsWith("wrong fold order");
        assertThat(new Mine(Collective.REDUCE, List.of("ranks=2", "commutative", "!left_fold"), backwards)
                        .verifyAt(2, 3)
                        .outcome())
                .isEqualTo(CheckResult.Outcome.PASSED);
    }

    @Test
    void aNameThatNoCaseCanRunIsReported() {
        CheckResult verdict = new Mine(Collective.BARRIER, List.of("pow2"), plan -> {}).verifyAt(3, 5);
        assertThat(verdict.outcome()).isEqualTo(CheckResult.Outcome.NOT_RUN);
        assertThat(verdict.detail()).contains("pow2");
    }

    @Test
    void aPlanThatWorksOnlyOnceIsCaught() {
        CheckResult verdict = new Mine(Collective.SCAN, List.of(), plan -> {
                    Notes once = plan.notes(1);
                    once.set(0, 1);
                    ((Planner) plan).when(() -> once.get(0) == 1, () -> plan.copy(plan.input(), plan.output()));
                    plan.compute(() -> once.set(0, 0));
                })
                .verifyAt(1);
        assertThat(verdict.detail()).startsWith("wrong result").contains("after a call with");
    }

    @Test
    void messagesArriveInManyOrders() {
        Set<Integer> firsts = new HashSet<>();
        new Mine(Collective.BARRIER, List.of(), builder -> {
                    Planner plan = (Planner) builder;
                    if (plan.rank() > 0) {
                        plan.send(0, plan.nothing());
                        plan.receive(0, plan.nothing());
                        return;
                    }
                    plan.probe(peer -> peer > 0, true, firsts::add);
                    IntStream.range(1, plan.size()).forEach(peer -> plan.receive(peer, plan.nothing()));
                    plan.await();
                    IntStream.range(1, plan.size()).forEach(peer -> plan.send(peer, plan.nothing()));
                })
                .verifyAt(5);
        assertThat(firsts).containsExactlyInAnyOrder(1, 2, 3, 4);
    }

    private static void flatBcast(PlanBuilder plan, int root) {
        if (plan.rank() != root) {
            plan.receive(root, plan.output());
            return;
        }
        for (int step = 1; step < plan.size(); step++) {
            plan.send(root + step, plan.output());
        }
    }
}
