package io.muster.internal.net;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.internal.os.IoVec;
import io.muster.internal.os.Memory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** The meshes of one job on loopback, for tests. */
final class Job implements AutoCloseable {
    static final FrameFormat FORMAT = new FrameFormat(16 << 10, 256 << 10);
    static final Secret SECRET = Secret.of("open sesame");
    static final long BYTES = Memory.arrayStart(byte[].class);

    final List<Contact> contacts = new ArrayList<>();
    final Map<Integer, String> notices = new ConcurrentHashMap<>();
    private final String name;
    private final List<Listener> listeners = new ArrayList<>();
    private final Map<Integer, Mesh> meshes = new HashMap<>();

    /** Listening, but not started, so that a test can change the contacts. */
    Job(String name, int size) throws IOException {
        this.name = name;
        for (int rank = 0; rank < size; rank++) {
            listeners.add(Listener.onLoopback());
            contacts.add(
                    Contact.decode(ByteBuffer.wrap(listeners.get(rank).contact().encode())));
        }
    }

    static Mesh.Config config(String name, int rank) {
        return new Mesh.Config(new Credentials(name, SECRET, rank), FORMAT, Duration.ofSeconds(2));
    }

    static Job started(int size) throws IOException {
        Job job = new Job("job", size);
        for (int rank = 0; rank < size; rank++) job.start(rank);
        return job;
    }

    InetSocketAddress addressOf(int rank) {
        return listeners.get(rank).contact().addresses().get(0);
    }

    void start(int rank) throws IOException {
        meshes.put(rank, Mesh.start(config(name, rank), listeners.get(rank), contacts, new Mesh.Observer() {
            @Override
            public byte[] ownStatus() {
                return ("status of " + rank).getBytes(StandardCharsets.UTF_8);
            }

            @Override
            public void noticeArrived(byte[] notice) {
                notices.put(rank, new String(notice, StandardCharsets.UTF_8));
            }
        }));
    }

    Mesh mesh(int rank) {
        return meshes.get(rank);
    }

    DataConnection link(int from, int to) {
        return mesh(from).connection(to);
    }

    /** Sends a frame and checks that it arrives. */
    void pass(int from, int to) {
        send(link(from, to), 42, new byte[] {1, 2, 3});
        assertThat(receive(link(to, from), 42)).containsExactly(1, 2, 3);
    }

    static boolean trySend(DataConnection link, long tag, byte[] payload) {
        IoVec iovec = new IoVec();
        iovec.add(payload, BYTES, payload.length);
        return link.trySend(new long[] {tag, 0, 0, ~tag}, iovec, 0, payload.length);
    }

    static void send(DataConnection link, long tag, byte[] payload) {
        eventually(() -> trySend(link, tag, payload));
    }

    static byte[] receive(DataConnection link, long tag) {
        long[] header = new long[FrameFormat.HEADER_WORDS];
        eventually(() -> link.nextFrame(header));
        assertThat(header).containsExactly(tag, 0, 0, ~tag);
        byte[] payload = new byte[link.remaining()];
        long[] done = {0};
        eventually(() -> (done[0] += link.read(payload, BYTES + done[0], payload.length - done[0])) == payload.length);
        return payload;
    }

    static void eventually(BooleanSupplier condition) {
        long deadline = System.nanoTime() + Duration.ofSeconds(30).toNanos();
        while (!condition.getAsBoolean()) {
            assertThat(System.nanoTime() - deadline)
                    .as("time past the deadline")
                    .isNegative();
            LockSupport.parkNanos(100_000);
        }
    }

    @Override
    public void close() {
        meshes.values().forEach(Mesh::close);
        listeners.forEach(Listener::close);
    }
}
