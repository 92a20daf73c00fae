package io.muster.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.Communicator;
import io.muster.MusterException;
import io.muster.Op;
import io.muster.PeerFailedException;
import io.muster.Request;
import io.muster.Span;
import io.muster.Type;
import io.muster.internal.layer.Layers;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One machine knows that the group has failed, and the other has yet to hear. Rank 0 has a machine to itself. */
class FailureInTransitTest {
    /** Long enough to be read by reference, and short enough to be sent before it is asked for. */
    private static final int COUNT = 3000;

    @TempDir(factory = InSharedMemory.class)
    Path directory;

    @Test
    void whatALeaderReadsFromAFailedRankDoesNotReachAnotherMachine() throws IOException {
        try (ScriptedRanks group = join()) {
            group.all(Communicator::barrier);
            Span input = group.rank(2).allocateShared(Type.LONG, COUNT);
            AtomicBoolean failed = new AtomicBoolean();
            AtomicInteger overwrittenOperands = new AtomicInteger();
            Op failsRankTwo = Op.ofLongs((left, right) -> {
                        if (!failed.getAndSet(true)) {
                            failWithoutTelling(group.rank(2));
                            IntStream.range(0, COUNT).forEach(index -> input.setLong(index, 666));
                        }
                        if (right == 666) overwrittenOperands.incrementAndGet();
                        return left + right;
                    })
                    .commutative();
            Request far = group.rank(0)
                    .async()
                    .allreduce(zeros(), zeros(), Op.ofLongs(Long::sum).commutative());
            Request failing = group.rank(2)
                    .async()
                    .allreduce(input, zeros(), Op.ofLongs(Long::sum).commutative());

            assertThat(group.start(1, world -> world.allreduce(zeros(), zeros(), failsRankTwo))
                            .thrown())
                    .isInstanceOf(PeerFailedException.class);
            assertThat(overwrittenOperands).hasPositiveValue();
            for (int look = 0; look < 10; look++) assertThat(far.test()).isFalse();

            assertThatThrownBy(failing::await).isInstanceOf(MusterException.class);
            assertThat(group.start(0, world -> far.await()).thrown()).isInstanceOf(PeerFailedException.class);
        }
    }

    private ScriptedRanks join() throws IOException {
        Path first = Files.createDirectory(directory.resolve("first"));
        Path second = Files.createDirectory(directory.resolve("second"));
        String[] settings = {"rendezvous=" + Wiring.unusedAddress(), "allreduce.algorithm=node_aware"};
        return ScriptedRanks.of(
                3,
                rank -> ScriptedRanks.member("transit", rank, 3, rank == 0 ? first : second, settings)
                        .secret("known to all members of this test".getBytes(StandardCharsets.UTF_8))
                        .join());
    }

    /** A rank that has no stack left to word the cause tells other machines only in its next call. */
    private static void failWithoutTelling(Communicator world) {
        Layers.of(world).state().session().health().failWith(new RuntimeException() {
            private static final long serialVersionUID = 1L;

            @Override
            public String toString() {
                throw new StackOverflowError();
            }
        });
    }

    private static Span zeros() {
        return Span.of(new long[COUNT]);
    }
}
