package io.muster.internal.lab.verify;

import static io.muster.spi.Collective.ALLGATHER;
import static io.muster.spi.Collective.ALLREDUCE;
import static io.muster.spi.Collective.BARRIER;
import static io.muster.spi.Collective.BCAST;
import static io.muster.spi.Collective.SCAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.muster.internal.lab.model.Fault;
import io.muster.internal.lab.model.Fault.Kind;
import io.muster.internal.lab.model.ModelCall;
import io.muster.internal.lab.model.OpKind;
import io.muster.internal.lab.model.Sizes;
import io.muster.internal.plan.Area;
import io.muster.internal.plan.BoardStep;
import io.muster.internal.plan.Chooser;
import io.muster.internal.plan.Planner;
import io.muster.internal.plan.Recipe;
import io.muster.internal.plan.Topology;
import io.muster.internal.select.Selection;
import io.muster.internal.settings.Settings;
import io.muster.spi.Collective;
import io.muster.spi.Notes;
import io.muster.spi.Slice;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class BrokenPlansTest {
    private static final int ALL = BoardStep.ALL;
    private static final Chooser CHOOSER = new Selection(Settings.of(Map.of()));

    @Test
    void sendsThatWaitForEachOtherShowTheirCycle() {
        Fault fault = fault(ModelCall.of(ALLGATHER, 3, 8), plan -> {
            plan.send(plan.rank() + 1, plan.input()).await();
            plan.receive(plan.rank() - 1, plan.output().block(plan.rank() - 1));
        });
        assertFault(
                fault,
                Kind.DEADLOCK,
                "rank 0 waits for its send of 8 bytes to rank 1",
                "rank 1 waits for its send of 8 bytes to rank 2",
                "rank 2 waits for its send of 8 bytes to rank 0");
    }

    @Test
    void probingWithoutWaiting() {
        Fault fault = fault(
                ModelCall.of(BARRIER, 2, 0),
                plan -> plan.repeatWhile(() -> true, () -> plan.probe(peer -> true, false, peer -> {})));
        assertFault(fault, Kind.DEADLOCK, "never waits");
    }

    @Test
    void aSendThatNobodyReceives() {
        Fault fault = fault(ModelCall.of(BCAST, 2, 8), plan -> {
            if (plan.rank() == 0) plan.send(1, plan.output());
        });
        assertFault(fault, Kind.UNMATCHED_TRANSFER, "send of 8 bytes to rank 1", "the plan of rank 1 has ended");
    }

    @Test
    void aReceiveOfAnotherSize() {
        Fault fault = fault(ModelCall.of(BCAST, 2, 16), plan -> {
            if (plan.rank() == 0) plan.send(1, plan.output());
            else plan.receive(0, plan.output().split(2).block(0));
        });
        assertFault(fault, Kind.UNEQUAL_LENGTHS, "send of 16 bytes", "receive of 8 bytes");
    }

    @Test
    void aCopyOfAnotherSize() {
        Fault fault = fault(ModelCall.of(ALLGATHER, 2, 8), plan -> plan.copy(plan.input(), plan.output()));
        assertFault(fault, Kind.UNEQUAL_LENGTHS, "copies 8 bytes (input[0..8)) into 16 (output[0..16))");
    }

    @Test
    void forwardingWhatHasNotBeenAwaited() {
        Fault fault = fault(ModelCall.of(BCAST, 3, 8), plan -> {
            if (plan.rank() > 0) plan.receive(plan.rank() - 1, plan.output());
            if (plan.rank() < 2) plan.send(plan.rank() + 1, plan.output());
        });
        assertFault(
                fault, Kind.READ_BEFORE_ARRIVAL, "rank 1 sends output[0..8) while its receive of 8 bytes from rank 0");
    }

    @Test
    void readingANoteThatHasNotBeenAwaited() {
        Fault fault = fault(ModelCall.of(BARRIER, 2, 0), plan -> {
            Notes length = plan.notes(1);
            plan.receive(plan.rank() + 1, length);
            plan.receive(plan.rank() + 1, plan.scratch(1, block -> length.get(0)));
        });
        assertFault(fault, Kind.READ_BEFORE_ARRIVAL, "reads note 0");
        assertThat(fault.place()).startsWith("BrokenPlansTest.java:");
    }

    @Test
    void readingANoteThatWasNeverSet() {
        Fault fault = fault(ModelCall.of(BARRIER, 1, 0), plan -> {
            Notes notes = plan.notes(2);
            plan.compute(() -> notes.set(0, notes.get(1)));
        });
        assertFault(fault, Kind.READ_OF_UNWRITTEN_DATA, "reads note 1");
    }

    @Test
    void deliveringScratchMemoryThatWasNeverWritten() {
        Fault fault = fault(ModelCall.of(BCAST, 2, 8), plan -> {
            if (plan.rank() == 0) plan.send(1, plan.scratchLike(plan.output()));
            else plan.receive(0, plan.output());
        });
        assertFault(fault, Kind.READ_OF_UNWRITTEN_DATA, "rank 1 ends with scratch[0..8) of rank 0, which nobody wrote");
    }

    @Test
    void reusingABufferThatIsBeingSent() {
        Fault fault = fault(ModelCall.of(ALLREDUCE, 2, 8), plan -> {
            plan.copy(plan.input(), plan.output());
            plan.send(plan.rank() + 1, plan.output());
            plan.receive(plan.rank() + 1, plan.output());
        });
        assertFault(fault, Kind.WRITE_IN_FLIGHT, "receives into output[0..8) while its send");
    }

    @Test
    void writingToTheInput() {
        Fault fault =
                fault(ModelCall.of(ALLREDUCE, 1, 8), plan -> plan.reduce(plan.input(), plan.input(), plan.input()));
        assertFault(fault, Kind.WRITE_OUTSIDE_THE_OUTPUT, "reduces into input[0..8)");
    }

    @Test
    void writingToTheRootsDataInABroadcast() {
        Fault fault = fault(ModelCall.of(BCAST, 1, 8), plan -> plan.receive(0, plan.output()));
        assertFault(fault, Kind.WRITE_OUTSIDE_THE_OUTPUT, "rank 0 receives into output[0..8)");
    }

    @Test
    void copyingOntoPartOfTheSource() {
        Fault fault = fault(
                ModelCall.of(ALLGATHER, 3, 8),
                plan -> plan.copy(plan.output().blocks(0, 2), plan.output().blocks(1, 2)));
        assertFault(fault, Kind.OVERLAP, "copies output[0..16) into output[8..24)");
    }

    @Test
    void reducingHalfARecord() {
        Fault fault = fault(ModelCall.of(ALLREDUCE, 1, 8), plan -> {
            Slice half = plan.output().range(() -> 0, () -> 4);
            plan.reduce(half, half, half);
        });
        assertFault(fault, Kind.CUT_RECORD, "whole records of 8 bytes");
    }

    @Test
    void membersThatDisagreeOnABoardStep() {
        Fault fault = fault(
                ModelCall.of(BCAST, 2, 8),
                plan -> plan.sharedMemory().copy(plan.rank(), ALL, plan.output(), plan.output()));
        assertFault(fault, Kind.BAD_BOARD_STEP, "writer=0", "writer=1");
    }

    @Test
    void aBoardFoldOfRecordsThatAreTooLarge() {
        Consumer<Planner> fold = plan -> plan.sharedMemory().fold(ALL, plan.input(), plan.output());
        ModelCall call = ModelCall.of(ALLREDUCE, 3, 8);
        assertRight(call.withSizes(Sizes.uniform(2, BoardStep.LARGEST_RECORD)), fold);
        assertFault(fault(call.withSizes(Sizes.uniform(2, 1032)), fold), Kind.EXCEPTION, "record_bytes<=1024");
    }

    @Test
    void aMemberThatSkipsABoardStep() {
        Fault fault = fault(ModelCall.of(BCAST, 2, 8), plan -> {
            if (plan.rank() == 0) plan.sharedMemory().copy(0, ALL, plan.output(), plan.output());
        });
        assertFault(fault, Kind.UNMATCHED_TRANSFER, "rank 0 waits in a board step for rank 1");
    }

    @Test
    void treesThatAreNone() {
        int[] none = {};
        assertFault(
                releaseFault(new int[] {-1, 0, 1}, new int[] {1, 2}, none, none),
                Kind.BAD_BOARD_STEP,
                "rank 0 has the child 2, whose parent is 1");
        assertFault(
                releaseFault(new int[] {-1, 0, 0}, new int[] {1}, none, none),
                Kind.BAD_BOARD_STEP,
                "rank 2 is not below the first root");
        assertFault(
                releaseFault(new int[] {2, 0, 1}, new int[] {1}, new int[] {2}, new int[] {0}),
                Kind.BAD_BOARD_STEP,
                "rank 0 is not below the first root");
        assertFault(releaseFault(new int[] {-1, 0, 0}, new int[] {1, 1}, none, none), Kind.EXCEPTION, "stands twice");
        assertFault(releaseFault(new int[] {-1, 0, 0}, new int[] {1, 3}, none, none), Kind.EXCEPTION, "the child 3");
    }

    private static Fault releaseFault(int[] parents, int[]... children) {
        return fault(
                ModelCall.of(BCAST, parents.length, 8),
                plan -> plan.sharedMemory().release(parents[plan.rank()], children[plan.rank()], plan.output()));
    }

    @Test
    void aBarrierThatOnlyGathers() {
        Fault fault = fault(
                ModelCall.of(Collective.BARRIER, 2, 0),
                plan -> plan.sharedMemory().gather(plan.rank() - 1, plan.rank() == 0 ? new int[] {1} : new int[0]));
        assertFault(fault, Kind.WRONG_RESULT, "rank 1 may leave the barrier before rank 0");
    }

    @Test
    void aTreeThatFoldsOutOfRankOrder() {
        int[] parents = {-1, 0, 0, 1};
        int[][] children = {{1, 2}, {3}, {}, {}};
        Consumer<Planner> reduce = plan -> plan.sharedMemory()
                .gather(
                        parents[plan.rank()],
                        children[plan.rank()],
                        plan.input(),
                        plan.rank() == 0 ? plan.output() : plan.scratchLike(plan.input()));
        Function<OpKind, ModelCall> call =
                op -> new ModelCall(Collective.REDUCE, Topology.oneNode(4), 0, Sizes.uniform(1, 8), op, false);
        assertRight(call.apply(OpKind.COMMUTATIVE), reduce);
        assertFault(fault(call.apply(OpKind.NON_COMMUTATIVE), reduce), Kind.WRONG_FOLD_ORDER, "rank 0");
    }

    @Test
    void aBlockInTheWrongPlace() {
        Fault fault = fault(ModelCall.of(ALLGATHER, 2, 8), plan -> {
            plan.copy(plan.input(), plan.output().block(0));
            plan.send(plan.rank() + 1, plan.input());
            plan.receive(plan.rank() + 1, plan.output().block(1));
        });
        assertFault(
                fault,
                Kind.WRONG_RESULT,
                "rank 1 ends with bytes [0..8) of the input of rank 1 in bytes [0..8) of output block 0",
                "Expected bytes [0..8) of the input of rank 0");
    }

    @Test
    void aBarrierThatLetsARankLeaveEarly() {
        Fault fault = fault(ModelCall.of(BARRIER, 3, 0), plan -> {
            plan.send(plan.rank() + 1, plan.nothing());
            plan.receive(plan.rank() - 1, plan.nothing());
        });
        assertFault(fault, Kind.WRONG_RESULT, "rank 0 may leave the barrier before rank 1 has entered");
    }

    @Test
    void anOperandTakenTwice() {
        Fault fault = fault(ModelCall.of(ALLREDUCE, 3, 8), gatherAndFold(rank -> new int[] {0, 1, 1}, false));
        assertFault(fault, Kind.WRONG_RESULT, "((0 1) 1)");
    }

    @Test
    void operandsOutOfRankOrderMatterOnlyToSomeOps() {
        Consumer<Planner> backwards = gatherAndFold(rank -> new int[] {2, 1, 0}, false);
        assertRight(allreduce(OpKind.COMMUTATIVE), backwards);
        assertFault(fault(allreduce(OpKind.NON_COMMUTATIVE), backwards), Kind.WRONG_FOLD_ORDER, "((2 1) 0)");
    }

    @Test
    void groupingMattersOnlyToTheLeftFold() {
        Consumer<Planner> fromTheRight = gatherAndFold(rank -> new int[] {2, 1, 0}, true);
        assertRight(allreduce(OpKind.NON_COMMUTATIVE), fromTheRight);
        assertFault(fault(allreduce(OpKind.LEFT_FOLD), fromTheRight), Kind.WRONG_FOLD_ORDER, "(0 (1 2))");
    }

    @Test
    void ranksThatGroupTheirOperandsDifferently() {
        Fault fault =
                fault(allreduce(OpKind.BUILT_IN), gatherAndFold(rank -> new int[] {rank, rank + 1, rank + 2}, false));
        assertFault(fault, Kind.RESULTS_DIFFER, "((0 1) 2)", "(0 (1 2))");
    }

    @Test
    void anExceptionNamesItsRankAndLine() {
        Fault fault = fault(ModelCall.of(SCAN, 2, 8), plan -> plan.notes(1).get(0));
        assertFault(fault, Kind.EXCEPTION, "rank 0 threw", "while planning");
        assertThat(fault.place()).startsWith("BrokenPlansTest.java:");
    }

    @Test
    void notesKeepTheirValuesThroughScratchMemoryAndBesideData() {
        assertRight(ModelCall.of(BCAST, 2, 24), plan -> {
            Notes header = plan.notes(1);
            if (plan.rank() == 0) {
                plan.compute(() -> header.set(0, 24));
                plan.send(1, plan.join(header, plan.output()));
            } else {
                Area room = plan.scratch(1, block -> 100);
                plan.receiveUpTo(0, room).await();
                plan.copy(room.range(() -> 0, () -> 8), header);
                plan.copy(room.range(() -> 8, () -> 8 + header.get(0)), plan.output());
            }
        });
    }

    private static ModelCall allreduce(OpKind op) {
        return new ModelCall(ALLREDUCE, Topology.oneNode(3), 0, Sizes.uniform(1, 8), op, false);
    }

    private static Consumer<Planner> gatherAndFold(IntFunction<int[]> orderOfRank, boolean prepend) {
        return plan -> {
            Slice all = plan.scratch(plan.size(), block -> plan.input().length());
            for (int peer = 0; peer < plan.size(); peer++) {
                plan.send(peer, plan.input());
                plan.receive(peer, all.block(peer));
            }
            plan.await();
            Slice operands = all.select(orderOfRank.apply(plan.rank()));
            Slice sum = plan.output();
            plan.copy(operands.block(0), sum);
            for (int next = 1; next < operands.blockCount(); next++) {
                plan.reduce(prepend ? operands.block(next) : sum, prepend ? sum : operands.block(next), sum);
            }
        };
    }

    private static void check(ModelCall call, Consumer<Planner> body) {
        new Checker(call, CHOOSER).check(new Recipe(call.collective(), "broken", true, body), call, 0);
    }

    private static void assertRight(ModelCall call, Consumer<Planner> body) {
        assertThatCode(() -> check(call, body)).doesNotThrowAnyException();
    }

    private static Fault fault(ModelCall call, Consumer<Planner> body) {
        return catchThrowableOfType(Fault.class, () -> check(call, body));
    }

    private static void assertFault(Fault fault, Kind kind, String... words) {
        assertThat(fault).hasMessageStartingWith(kind + ": ").hasMessageContainingAll(words);
    }
}
