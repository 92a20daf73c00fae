package io.muster.tests.protocols;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.muster.internal.shm.pipe.Pipe;
import io.muster.internal.shm.status.Doorbells;
import java.util.BitSet;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressMeta;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.Z_Result;

/** The real flag, slot, pipe and doorbell code under jcstress. */
public final class ProtocolStress {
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
            doorbells.expect(ONLY_ROOT);
            readerCame = true;
            doorbells.prepareToSleep();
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
}
