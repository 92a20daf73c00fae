package io.muster.tests.protocols;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.muster.internal.os.Membarrier;
import io.muster.internal.progress.Gate;
import io.muster.internal.progress.Storage;
import io.muster.internal.shm.pipe.Pipe;
import io.muster.internal.shm.status.Doorbells;
import java.util.BitSet;
import java.util.concurrent.atomic.AtomicInteger;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressMeta;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZZ_Result;
import org.openjdk.jcstress.infra.results.ZZ_Result;
import org.openjdk.jcstress.infra.results.Z_Result;

/** The real flag, slot, pipe, doorbell, gate and driver code under jcstress. */
public final class ProtocolStress {
    /** Where the kernel refuses, no gate is biased. */
    private static final boolean MAY_BIAS = Membarrier.register();

    private ProtocolStress() {}

    /** Both sides of a run of bcasts, and what the reader may see. jcstress wants the actors in each test's class. */
    @Outcome(id = "true", expect = ACCEPTABLE, desc = "The payload of this call.")
    @Outcome(expect = FORBIDDEN, desc = "A stale or torn payload.")
    private static final class Bcasts {
        final Bcaster root;
        final Bcaster reader;

        Bcasts(int mostWords) {
            Pair pair = new Pair();
            root = new Bcaster(pair, 0, mostWords);
            reader = new Bcaster(pair, 1, mostWords);
        }
    }

    /** Payloads beside the release flag, in cells that the gather flag frees. */
    @JCStressTest
    @JCStressMeta(Bcasts.class)
    @State
    public static class Cells {
        private static final Bcasts BCASTS = new Bcasts(11);

        @Actor
        public void root() {
            BCASTS.root.call();
        }

        @Actor
        public void reader(Z_Result result) {
            result.r1 = BCASTS.reader.call();
        }
    }

    /** Payloads of several chunks, in slots that wrap. */
    @JCStressTest
    @JCStressMeta(Bcasts.class)
    @State
    public static class Slots {
        private static final Bcasts BCASTS = new Bcasts(3000);

        @Actor
        public void root() {
            BCASTS.root.call();
        }

        @Actor
        public void reader(Z_Result result) {
            result.r1 = BCASTS.reader.call();
        }
    }

    /** Frames in a pipe that wraps, where an old payload may lie under the next flag. */
    @JCStressTest
    @Outcome(id = "true", expect = ACCEPTABLE, desc = "The next frame.")
    @Outcome(expect = FORBIDDEN, desc = "A stale or torn frame.")
    @State
    public static class Frames {
        private static final Pair PAIR = new Pair();
        private static final Pipe.Writer WRITER = PAIR.writer();
        private static final Pipe.Reader READER = PAIR.reader();
        private static final Payload SENT = new Payload(200);
        private static final Payload RECEIVED = new Payload(200);

        @Actor
        public void sender() {
            int bytes = SENT.next();
            SENT.fill();
            while (WRITER.claim(bytes) == 0) {
                Thread.yield();
            }
            WRITER.write(0, SENT.words, Payload.START, bytes);
            WRITER.commit(bytes);
        }

        @Actor
        public void receiver(Z_Result result) {
            int bytes = RECEIVED.next();
            while (READER.next(0) < 0) {
                Thread.yield();
            }
            boolean rightLength = READER.next(0) == bytes;
            READER.read(0, RECEIVED.words, Payload.START, bytes);
            READER.finish(bytes);
            result.r1 = rightLength && RECEIVED.isIntact();
        }
    }

    /** A reader lies down just as the root publishes. */
    @JCStressTest
    @Outcome(id = "true", expect = ACCEPTABLE, desc = "It saw the data, or was rung.")
    @Outcome(expect = FORBIDDEN, desc = "A lost wake-up.")
    @State
    public static class WakeUp {
        private static final Pair PAIR = new Pair();
        private static final Bcaster ROOT = new Bcaster(PAIR, 0, 1);
        private static final Bcaster READER = new Bcaster(PAIR, 1, 1);
        private static final BitSet ONLY_ROOT = BitSet.valueOf(new long[] {1});

        private volatile boolean readerCame;
        private volatile boolean published;

        @Actor
        public void root() {
            while (!readerCame) {
                Thread.yield();
            }
            ROOT.call();
            published = true;
        }

        @Actor
        public void reader(Z_Result result) {
            Doorbells doorbells = PAIR.doorbells(1);
            READER.begin(0);
            readerCame = true;
            doorbells.prepareToSleep(ONLY_ROOT);
            boolean saw = READER.advance();
            while (!published) {
                Thread.yield();
            }
            result.r1 = saw || doorbells.sleep(0);
            doorbells.finishSleep();
            if (!saw) {
                READER.advance();
            }
        }
    }

    /** The actor that makes a gate keeps entering by its bias, until the other has revoked it. */
    @JCStressTest
    @Outcome(id = "true, true", expect = ACCEPTABLE, desc = "It began biased, and every update counted.")
    @Outcome(expect = FORBIDDEN, desc = "No bias, or a lost update.")
    @State
    public static class Revocation {
        private volatile Gate shared;
        private int counter;
        private int ownersEntries;

        @Actor
        public void owner(ZZ_Result result) {
            Deadline deadline = new Deadline();
            Gate gate = new Gate(MAY_BIAS);
            gate.enter();
            result.r1 = gate.isBiased() == MAY_BIAS;
            shared = gate;
            int entries = 0;
            while (gate.isBiased()) {
                gate.release();
                deadline.turn();
                gate.enter();
                increment();
                entries++;
            }
            gate.release();
            ownersEntries = entries;
        }

        @Actor
        public void revoker() {
            Deadline.await(() -> shared != null);
            shared.enter();
            increment();
            shared.release();
        }

        @Arbiter
        public void sum(ZZ_Result result) {
            result.r2 = counter == ownersEntries + 1;
        }

        private void increment() {
            int before = counter;
            Thread.onSpinWait();
            counter = before + 1;
        }
    }

    /** One thread closes memory that another keeps using inside its biased gate. */
    @JCStressTest
    @Outcome(id = "true, true, true", expect = ACCEPTABLE, desc = "It began biased; freed once, and not in use.")
    @Outcome(expect = FORBIDDEN, desc = "No bias, a use after the release, or not one release.")
    @State
    public static class Close {
        private final AtomicInteger releases = new AtomicInteger();
        private final Storage storage = new Storage(this, closed -> releases.incrementAndGet());
        private volatile Gate shared;

        @Actor
        public void user(ZZZ_Result result) {
            Deadline deadline = new Deadline();
            Gate gate = new Gate(MAY_BIAS);
            gate.enter();
            result.r1 = gate.isBiased() == MAY_BIAS;
            // Before the first admission, so that the close races with that one too.
            shared = gate;
            boolean valid = true;
            while (storage.admits(gate)) {
                Thread.onSpinWait();
                valid &= releases.get() == 0;
                gate.release();
                deadline.turn();
                gate.enter();
            }
            gate.release();
            result.r2 = valid;
        }

        @Actor
        public void closer() {
            Deadline.await(() -> shared != null);
            storage.close();
        }

        @Arbiter
        public void count(ZZZ_Result result) {
            // A close that gave up on the gate leaves its task to the next holder.
            shared.acquire();
            shared.release();
            result.r3 = releases.get() == 1;
        }
    }

    /** The driver's wait ends while another thread is parked. */
    @JCStressTest
    @Outcome(id = "true, true", expect = ACCEPTABLE, desc = "Each got its message.")
    @Outcome(expect = FORBIDDEN, desc = "A wrong message.")
    @State
    public static class HandOver {
        private static final TwoWaiters WAITERS = TwoWaiters.start();

        @Actor
        public void first(ZZ_Result result) {
            result.r1 = WAITERS.receive(0);
        }

        @Actor
        public void second(ZZ_Result result) {
            result.r2 = WAITERS.receive(1);
        }
    }
}
