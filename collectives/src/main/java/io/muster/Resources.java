package io.muster;

import io.muster.internal.bootstrap.JoinRequest;
import io.muster.internal.comm.Session;
import io.muster.internal.health.Health;
import io.muster.internal.os.OsException;
import io.muster.internal.progress.Storage;
import io.muster.internal.shm.Region;
import io.muster.internal.shm.heap.SharedHeap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** What the communicators of one join have in common, above the engine. */
final class Resources {
    /** In place of a reference, for memory that other ranks cannot read. */
    static final long PRIVATE = -1;

    final Reductions reductions = new Reductions();

    /** What this rank joined with. */
    final JoinRequest request;

    private final Region region;
    private final SharedHeap heap;
    private final Health health;

    /** The shared spans and views that are open. Any thread may close one, or all. */
    private final Set<Storage> open = new HashSet<>();

    private final Map<Class<?>, Object> ofLayers = new HashMap<>();
    private boolean closed;

    Resources(Session session, JoinRequest request) {
        this.request = request;
        region = session.membership().region();
        heap = session.heap();
        health = session.health();
    }

    Span allocateShared(Type type, long bytes) {
        long address;
        try {
            address = heap.allocate(bytes);
        } catch (OsException e) {
            // Another thread may have met the group's failure first, which is then the cause.
            throw health.works() ? Exceptions.translate(e) : Exceptions.translate(health.whyUnusable(), health);
        }
        Storage storage = track(region, () -> heap.release(address, bytes));
        return new Span(type, null, address, bytes, storage, false, false, true);
    }

    /** The storage of a view's spans, which may lie in the region, in this rank's source, or among the copies. */
    Storage openView(Span source, Span copies) {
        if (!source.storage.tryHold()) {
            throw new IllegalArgumentException("the span is closed.");
        }
        return track(new ViewedMemory(region, source, copies), () -> {
            source.storage.drop();
            copies.close();
        });
    }

    long referenceTo(Span span) {
        return region.referenceTo(span.base, span.address);
    }

    long addressOf(long reference) {
        return region.addressOf(reference);
    }

    void close() {
        List<Storage> remaining;
        synchronized (this) {
            closed = true;
            remaining = List.copyOf(open);
        }
        remaining.forEach(Storage::close);
    }

    synchronized <T> T perJoin(Class<T> type, Supplier<T> factory) {
        return type.cast(ofLayers.computeIfAbsent(type, absent -> factory.get()));
    }

    /** Storage that closes with the join at the latest. */
    synchronized Storage track(Object owner, Runnable release) {
        Storage storage = new Storage(owner, released -> {
            forget(released);
            release.run();
        });
        open.add(storage);
        if (closed) {
            storage.close();
        }
        return storage;
    }

    private synchronized void forget(Storage storage) {
        open.remove(storage);
    }

    private record ViewedMemory(Region region, Span source, Span copies) {}
}
