package io.muster.internal.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RendezvousTest {
    private static final Duration LONG = Duration.ofSeconds(40);
    private static final Duration SHORT = Duration.ofSeconds(2);

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final int port = MeshTest.deadAddress().getPort();
    private String address = "127.0.0.1:" + port;

    RendezvousTest() throws IOException {}

    @AfterEach
    void stopThreads() {
        threads.shutdownNow();
    }

    @Test
    void membersExchangeRoundsWhoeverComesFirst() throws Exception {
        address = "localhost:" + port;
        for (int again = 0; again < 3; again++) {
            assertAllSay(List.of(member(2, 3), member(1, 3), member(0, 3)), "[0, 1, 2] [0, 10, 20]");
        }
    }

    @Test
    void worksOverIpv6() throws Exception {
        assumeTrue(NetworkInterface.getByInetAddress(InetAddress.getByName("::1")) != null, "IPv6 is off");
        address = "[::1]:" + port;
        assertAllSay(List.of(member(0, 2), member(1, 2)), "[0, 1] [0, 10]");
    }

    @Test
    void candidatesThatAreSilentOrAnotherJobsArePassedOver() throws Exception {
        Future<String> other = member(new Credentials("other", Job.SECRET, 0), 2, LONG);
        Job.eventually(this::isListening);
        String taken = address;
        try (ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            address = "127.0.0.1:" + silent.getLocalPort() + ", " + taken + ",127.0.0.1:"
                    + MeshTest.deadAddress().getPort();
            assertAllSay(List.of(member(1, 2), member(0, 2)), "[0, 1]");
        }
        address = taken;
        assertAllSay(List.of(other, member(new Credentials("other", Job.SECRET, 1), 2, LONG)), "[0, 1]");
    }

    @Test
    void allWhoCameLearnWhoIsMissingByTheEarliestDeadline() throws Exception {
        Future<String> server = member(0, 4);
        Job.eventually(this::isListening);
        assertAllSay(List.of(server, member(credentials(2), 4, SHORT)), "TIMEOUT ranks 1, 3 of 4 did not join");
    }

    @Test
    void twoClaimsOfOneRankAreNamedToLatecomersToo() throws Exception {
        List<Future<String>> twins = List.of(member(1, 4), member(1, 4));
        Future<String> server = member(0, 4);
        assertAllSay(twins, "MISMATCH two members claim rank 1");
        assertAllSay(List.of(server, member(3, 4)), "MISMATCH two members claim rank 1");
    }

    @Test
    void twoClaimsOfRankZeroAreNamed() throws Exception {
        assertAllSay(List.of(member(0, 2), member(0, 2)), "MISMATCH two members claim rank 0");
    }

    @Test
    void unequalSizesAreNamed() throws Exception {
        assertAllSay(List.of(member(0, 2), member(1, 3), member(2, 3)), "MISMATCH sizes differ: rank 0 says 2");
    }

    @Test
    void aWrongSecretIsNamedOnBothSides() throws Exception {
        Credentials wrong = new Credentials("job", Secret.of("open barley"), 1);
        assertAllSay(List.of(member(credentials(0), 2, SHORT), member(wrong, 2, SHORT)), "has a different secret");
    }

    @Test
    void unequalWireVersionsAreNamedOnBothSides() throws Exception {
        byte[] preamble =
                ByteBuffer.allocate(8).putInt(Handshake.MAGIC).putInt(99).array();
        Future<String> server = member(credentials(0), 2, SHORT);
        Job.eventually(this::isListening);
        try (Socket newer = new Socket("127.0.0.1", port)) {
            newer.getOutputStream().write(preamble);
            assertThat(Handshake.versionIn(newer.getInputStream().readNBytes(8)))
                    .isEqualTo(Handshake.VERSION);
        }
        assertAllSay(List.of(server), "speaks wire version 99, not " + Handshake.VERSION);

        try (ServerSocket newer = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            address = "127.0.0.1:" + newer.getLocalPort();
            Future<String> client = member(credentials(1), 2, SHORT);
            try (Socket call = newer.accept()) {
                call.getOutputStream().write(preamble);
                assertAllSay(List.of(client), "speaks wire version 99, not " + Handshake.VERSION);
            }
        }
    }

    @Test
    void aMemberWhoFindsNobodyListsWhatItTried() throws Exception {
        assertAllSay(List.of(member(credentials(1), 2, Duration.ofSeconds(1))), address + " (Connection refused)");
    }

    @Test
    void aMemberWhoCannotGoOnTellsTheOthersWhy() throws Exception {
        Rendezvous.Config config = config(credentials(1), 3, LONG);
        Callable<Boolean> quitter = () -> {
            try (Rendezvous rendezvous = Rendezvous.open(config)) {
                rendezvous.abandon("the disk is full");
                return rendezvous.isLoopback();
            }
        };
        Future<Boolean> loopback = threads.submit(quitter);
        assertAllSay(List.of(member(0, 3), member(2, 3)), "MEMBER_FAILED rank 1 could not join: the disk is full");
        assertThat(loopback.get(60, TimeUnit.SECONDS)).isTrue();
    }

    @Test
    void anInterruptEndsTheWaitAndIsKept() throws Exception {
        Future<String> server = member(0, 2);
        Job.eventually(this::isListening);
        threads.shutdownNow();
        assertAllSay(List.of(server), "INTERRUPTED the join was interrupted or cancelled, flag true");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "node1", "node1:0", "node1:65536", "::1:80", "a:1,", "a b:1", "tcp://a:1"})
    void aMalformedAddressIsRefusedWithExamples(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> RendezvousAddress.parse(text))
                .withMessageContaining("[fd00::1]:24600");
    }

    private boolean isListening() {
        try (Socket probe = new Socket("127.0.0.1", port)) {
            return probe.getLocalPort() != port;
        } catch (IOException e) {
            return false;
        }
    }

    private static Credentials credentials(int rank) {
        return new Credentials("job", Job.SECRET, rank);
    }

    private Rendezvous.Config config(Credentials self, int size, Duration timeout) {
        return new Rendezvous.Config(self, size, RendezvousAddress.parse(address), timeout, LONG, () -> false);
    }

    private Future<String> member(int rank, int size) {
        return member(credentials(rank), size, LONG);
    }

    /** Yields the results of two rounds, or the failure. */
    private Future<String> member(Credentials self, int size, Duration timeout) {
        Rendezvous.Config config = config(self, size, timeout);
        return threads.submit(() -> {
            try (Rendezvous rendezvous = Rendezvous.open(config)) {
                return round(rendezvous, self.rank()) + " " + round(rendezvous, 10 * self.rank());
            } catch (RendezvousException e) {
                return e.kind() + " " + e.getMessage() + ", flag " + Thread.interrupted();
            }
        });
    }

    private static List<Byte> round(Rendezvous rendezvous, int value) throws RendezvousException {
        return rendezvous.allGather(new byte[] {(byte) value}).stream()
                .map(part -> part[0])
                .toList();
    }

    private static void assertAllSay(List<Future<String>> members, String expected) throws Exception {
        for (Future<String> member : members) {
            assertThat(member.get(60, TimeUnit.SECONDS)).contains(expected).doesNotContain("sesame", "barley");
        }
    }
}
