package io.muster.internal.net;

import static io.muster.internal.net.Job.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.muster.internal.net.PeerState.Kind;
import io.muster.internal.os.IoVec;
import io.muster.internal.os.Memory;
import io.muster.internal.os.NativeBlock;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class MeshTest {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    private final long[] header = new long[FrameFormat.HEADER_WORDS];

    @Test
    void simultaneousCallsSettleOnOneConnectionAndLeaveNothingBehind() throws IOException {
        exchangeAmongThree();
        List<String> before = networkDescriptors();
        for (int round = 0; round < 60; round++) exchangeAmongThree();

        assertThat(networkDescriptors()).isSubsetOf(before);
        assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(t -> t.getName().startsWith("muster-net"));
    }

    private static void exchangeAmongThree() throws IOException {
        try (Job job = Job.started(3)) {
            List<int[]> pairs = new ArrayList<>();
            for (int i = 0; i < 6; i++) pairs.add(new int[] {i % 3, (i + 1 + i / 3) % 3});
            List<int[]> unsent = new ArrayList<>(pairs);
            eventually(() -> {
                unsent.removeIf(pair -> Job.trySend(job.link(pair[0], pair[1]), pair[0], new byte[5]));
                return unsent.isEmpty();
            });
            for (int[] pair : pairs) {
                assertThat(Job.receive(job.link(pair[1], pair[0]), pair[0])).hasSize(5);
            }
        }
    }

    /**
     * The sockets and selectors that are open. Files and pipes are left out, since the JVM's own threads open them at
     * any time, for example to read the container's memory limit.
     */
    private static List<String> networkDescriptors() throws IOException {
        List<String> found = new ArrayList<>();
        for (File descriptor : new File("/proc/self/fd").listFiles()) {
            try {
                String target = Files.readSymbolicLink(descriptor.toPath()).toString();
                if (target.startsWith("socket:") || target.startsWith("anon_inode:")) {
                    found.add(descriptor.getName() + " " + target);
                }
            } catch (NoSuchFileException ignored) {
                // It was closed after the listing.
            }
        }
        return found;
    }

    @Test
    void whatWasSentBeforeClosingArrivesThoughTheReceiverReadsLateAndWrites() throws IOException {
        try (Job job = Job.started(2)) {
            byte[] payload = new byte[Job.FORMAT.maxBytes()];
            new Random(1).nextBytes(payload);
            Job.send(job.link(1, 0), 9, new byte[100]);
            Job.send(job.link(0, 1), 0, payload);
            int sent = 1;
            while (Job.trySend(job.link(0, 1), sent, payload)) sent++;

            job.mesh(0).close();
            Job.send(job.link(1, 0), 9, new byte[100]);

            for (int i = 0; i < sent; i++) {
                assertThat(Job.receive(job.link(1, 0), i)).isEqualTo(payload);
            }
            eventually(() -> !job.link(1, 0).nextFrame(header) && job.link(1, 0).drained());
            assertThat(job.mesh(1).state(0).kind()).isEqualTo(Kind.CLOSED);
        }
    }

    @Test
    void aPeerWatchedJustBeforeClosingHearsTheGoodbye() throws IOException {
        try (Job job = Job.started(2)) {
            job.mesh(0).watch(1);
            job.mesh(0).close();
            eventually(() -> job.mesh(1).state(0).kind() == Kind.CLOSED);
        }
    }

    @Test
    void theDataPathAllocatesNothing() throws IOException {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        try (Job job = Job.started(2)) {
            job.pass(0, 1);
            NativeBlock memory = new NativeBlock(64 << 10);
            IoVec data = new IoVec();
            data.add(null, memory.address(), memory.bytes());
            DataConnection out = job.link(0, 1);
            DataConnection in = job.link(1, 0);
            long before = 0;
            for (int i = 0; i < 2100; i++) {
                if (i == 100) before = threads.getCurrentThreadAllocatedBytes();
                int length = i % 2 == 0 ? 8 : 64 << 10;
                while (!out.trySend(header, data, 0, length)) Thread.onSpinWait();
                while (!in.nextFrame(header)) out.flush();
                for (long done = 0; done < length; out.flush()) done += in.read(null, memory.address() + done, length);
            }
            assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(2000 * 8);
            assertThat(Memory.getLong(memory.address())).isZero();
        }
    }

    @Test
    void theSelectorWakesForAConnectionAndForAFrame() throws Exception {
        try (Job job = Job.started(2)) {
            CompletableFuture<Void> woken = CompletableFuture.runAsync(() -> {
                while (!job.link(1, 0).nextFrame(header)) job.mesh(1).selector().sleep(600_000);
            });
            while (!Job.trySend(job.link(0, 1), 1, new byte[1])) {
                job.mesh(0).selector().sleep(600_000);
            }
            woken.get(30, TimeUnit.SECONDS);
            assertThat(header[0]).isEqualTo(1);
        }
    }

    @Test
    void statusIsAnsweredWithoutTheRanksOwnThread() throws Exception {
        try (Job job = Job.started(2)) {
            assertThat(job.mesh(0).askStatus(1).get(30, TimeUnit.SECONDS))
                    .asString(UTF_8)
                    .isEqualTo("status of 1");
            job.mesh(1).close();
            CompletableFuture<byte[]> late = job.mesh(0).askStatus(1);
            eventually(late::isCancelled);
        }
    }

    @Test
    void aNoticeReachesRanksThatWereNeverConnectedThoughItsAuthorClosesAtOnce() throws IOException {
        try (Job job = Job.started(4)) {
            job.mesh(2).announce("rank 9 died".getBytes(UTF_8));
            job.mesh(2).close();
            eventually(() -> job.notices.size() == 3);
            assertThat(job.notices.values()).containsOnly("rank 9 died");
        }
    }

    @Test
    void aLaterConnectionLearnsTheNotice() throws IOException {
        try (Job job = new Job("job", 3)) {
            job.start(1);
            job.start(2);
            job.contacts.set(2, new Contact(List.of(deadAddress())));
            job.start(0);
            job.mesh(0).announce("rank 9 died".getBytes(UTF_8));
            eventually(() -> job.notices.containsKey(1));

            job.mesh(2).watch(1);

            eventually(() -> "rank 9 died".equals(job.notices.get(2)));
        }
    }

    @Test
    void deadSilentAndForeignAddressesArePassedOver() throws IOException {
        try (Job job = new Job("job", 2);
                Job other = new Job("other", 2);
                ServerSocket silent = new ServerSocket(0, 5, LOOPBACK)) {
            other.start(1);
            InetSocketAddress mute = (InetSocketAddress) silent.getLocalSocketAddress();
            job.contacts.set(1, new Contact(List.of(deadAddress(), mute, other.addressOf(1), job.addressOf(1))));
            job.start(0);
            job.start(1);
            job.pass(0, 1);
        }
    }

    @Test
    void aFailureListsWhatWasTried() throws IOException {
        try (Job job = new Job("job", 2);
                Job other = new Job("other", 2)) {
            other.start(1);
            InetSocketAddress dead = deadAddress();
            job.contacts.set(1, new Contact(List.of(dead, other.addressOf(1), job.addressOf(0))));
            job.start(0);

            Job.send(job.link(0, 1), 1, new byte[1]);

            assertThat(job.mesh(0).state(1).kind()).isEqualTo(Kind.UNREACHABLE);
            assertThat(job.mesh(0).state(1).reason())
                    .contains(dead.getPort() + " (Connection refused)")
                    .contains(other.addressOf(1).getPort() + " (belongs to another job)")
                    .contains(job.addressOf(0).getPort() + " (is another rank of this job)");
            eventually(job.link(0, 1)::drained);
        }
    }

    @Test
    void aPeerThatStandsStillInTheHandshakeIsWaitedFor() throws Exception {
        try (Job job = new Job("job", 2)) {
            job.start(0);
            job.mesh(0).watch(1);
            Thread.sleep(Job.config("job", 0).linkTimeout().toMillis() + 1000);
            assertThat(job.mesh(0).state(1).isLive()).isTrue();
            job.start(1);
            job.pass(0, 1);
        }
    }

    @Test
    void aConnectionThatEndsWithoutGoodbyeMeansDeath() throws IOException {
        try (Job job = Job.started(2)) {
            job.pass(0, 1);
            Job.send(job.link(1, 0), 7, new byte[9]);
            job.mesh(1).reactor.post(() -> {
                throw new IllegalStateException("a test ends this thread");
            });
            eventually(() -> job.mesh(0).state(1).kind() == Kind.DEAD);
            assertThat(Job.receive(job.link(0, 1), 7)).hasSize(9);
            eventually(() -> job.mesh(1).state(0).reason().contains("a test ends this thread"));
        }
    }

    @Test
    void strangersAndIdleConnectionsDoNoHarm() throws IOException {
        List<SocketChannel> idle = new ArrayList<>();
        try (Job job = Job.started(2)) {
            int before = networkDescriptors().size();
            for (int i = 0; i < 4 * Acceptor.MAX_PENDING; i++) idle.add(SocketChannel.open(job.addressOf(1)));
            Random random = new Random(3);
            byte[] hello = Handshake.forClient(Job.config("job", 0).self(), ConnectionType.DATA, 1)
                    .hello();
            for (int i = 0; i < 200; i++) {
                byte[] noise = new byte[200];
                random.nextBytes(noise);
                System.arraycopy(hello, 0, noise, 0, random.nextInt(hello.length + 1));
                try (Socket stranger = new Socket(LOOPBACK, job.addressOf(1).getPort())) {
                    stranger.getOutputStream().write(noise, 0, random.nextInt(noise.length));
                }
            }

            job.pass(0, 1);

            assertThat(networkDescriptors().size() - before - idle.size()).isLessThan(Acceptor.MAX_PENDING + 32);
        } finally {
            idle.forEach(Reactor::closeQuietly);
        }
    }

    @Test
    void aCallerWithAnotherSecretIsKeptOut() throws IOException {
        Mesh.Config config = Job.config("job", 0);
        Credentials impostor = new Credentials("job", Secret.of("open barley"), 0);
        try (Job job = Job.started(2);
                Mesh outsider = Mesh.start(
                        new Mesh.Config(impostor, config.format(), config.linkTimeout()),
                        Listener.onLoopback(),
                        job.contacts,
                        () -> new byte[0])) {
            outsider.watch(1);
            eventually(() -> !outsider.state(1).isLive());
            assertThat(outsider.state(1).reason()).contains("different secret");
            assertThat(impostor.toString()).doesNotContain("barley");
            job.pass(0, 1);
        }
    }

    static InetSocketAddress deadAddress() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, LOOPBACK)) {
            return (InetSocketAddress) socket.getLocalSocketAddress();
        }
    }
}
