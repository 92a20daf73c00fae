package io.muster.tests.protocols;

import io.muster.Communicator;
import io.muster.Muster;
import io.muster.Span;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.LockSupport;

/**
 * A world of one in which two threads wait in {@code receive}. Once one has parked, the other is the driver. A third
 * thread answers the driver first, so that the role has to be handed over.
 */
final class TwoWaiters {
    /** Sleeps outlast the deadline, so that no time limit makes up for a lost wake-up. */
    private final Communicator world = Muster.group("stress-" + UUID.randomUUID())
            .rank(0)
            .size(1)
            .set("longest-sleep", 2 * Deadline.SECONDS + "s")
            .set("deadlock", "warn")
            .join();

    /** By tag. */
    private final AtomicReferenceArray<Thread> waiting = new AtomicReferenceArray<>(2);

    private volatile int round;

    private TwoWaiters() {}

    static TwoWaiters start() {
        TwoWaiters waiters = new TwoWaiters();
        Runtime.getRuntime().addShutdownHook(new Thread(waiters.world::close));
        Thread sender = new Thread(waiters::sendForEver, "sender");
        sender.setDaemon(true);
        sender.start();
        return waiters;
    }

    /** True if the thread got this round's message. */
    boolean receive(int tag) {
        int own = round;
        int[] value = {-1};
        waiting.set(tag, Thread.currentThread());
        world.receive(Span.of(value), 0, tag);
        waiting.set(tag, null);
        Deadline.await(() -> round != own);
        return value[0] == 2 * own + tag;
    }

    private void sendForEver() {
        try {
            while (true) {
                Deadline.await(() -> isParked(0) || isParked(1));
                int driver = isParked(0) ? 1 : 0;
                send(driver);
                send(1 - driver);
                round = round + 1;
            }
        } catch (RuntimeException e) {
            for (int tag = 0; tag < waiting.length(); tag++) {
                Thread thread = waiting.get(tag);
                if (thread != null) thread.interrupt();
            }
            world.abort(e.toString());
        }
    }

    private void send(int tag) {
        world.send(Span.of(new int[] {2 * round + tag}), 0, tag);
        Deadline.await(() -> waiting.get(tag) == null);
    }

    private boolean isParked(int tag) {
        Thread thread = waiting.get(tag);
        Object blocker = thread == null ? null : LockSupport.getBlocker(thread);
        return blocker != null && blocker.getClass().getName().endsWith(".progress.Driver");
    }
}
