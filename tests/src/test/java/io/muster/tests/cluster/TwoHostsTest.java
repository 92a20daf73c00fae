package io.muster.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.tests.support.Command;
import io.muster.tests.support.Result;
import io.muster.tests.support.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs across two hosts with a cable between them. */
@Tag("system")
class TwoHostsTest {
    private static final String NETWORK = "192.0.2";
    private static final String ALPHA = NETWORK + ".1";
    private static final String BETA = NETWORK + ".2";
    private static final Duration LINK_TIMEOUT = Duration.ofSeconds(3);

    @AutoClose
    private final VirtualHost alpha = new VirtualHost("alpha");

    @AutoClose
    private final VirtualHost beta = new VirtualHost("beta");

    @TempDir
    private Path directory;

    @BeforeEach
    void plugIn() {
        alpha.wireTo(beta, "cable", NETWORK);
    }

    @Test
    void aJobOverSshGetsItsArgumentsAsTypedAndLeavesNothing() throws IOException {
        List<String> arguments = List.of("two words", "it's \"quoted\"", "$HOME `id`; exit", "*", "", "naïve");
        Path workplace = Files.createDirectory(directory.resolve("a dir; $x 'y'"));

        Result result = alpha.on(overSsh(2).with(arguments.toArray()).directory(workplace))
                .run()
                .assertSuccess();

        assertThat(result.lines()).containsAll(Member.reportsOn("aabb"));
        for (String argument : arguments) {
            assertThat(result.lines())
                    .filteredOn(("argument <" + argument + ">")::equals)
                    .hasSize(4);
        }
        assertThat(alpha.sharedMemoryFiles()).isEmpty();
        assertThat(beta.sharedMemoryFiles()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"INT", "TERM", "KILL"})
    void noRankOutlivesTheLauncherOnAnyHost(String signal) throws IOException {
        Command job = overSsh(1).with("loop").under("env", "--default-signal=INT");
        try (Running launcher = alpha.on(job).start()) {
            launcher.awaitLines("rank", 2);
            assertThat(beta.jvms()).isNotEmpty();

            Running.signal(signal, VirtualHost.programOf(launcher));

            launcher.await(
                    "all ranks to end",
                    () -> alpha.jvms().isEmpty() && beta.jvms().isEmpty());
        }
    }

    private Command overSsh(int slots) throws IOException {
        String ssh = Sshd.startOn(beta, directory);
        return Command.ranks(
                2 * slots, Member.class, "--hosts", "localhost:" + slots + "," + BETA + ":" + slots, "--ssh", ssh);
    }

    @Test
    void aStoppedRankIsWaitedForButACutLinkIsAnError() throws InterruptedException {
        try (Running first = member(alpha, 0, "loop").start();
                Running second = member(beta, 1, "loop").start()) {
            first.awaitLines("rank", 1);
            second.awaitLines("rank", 1);
            Running.signal("STOP", VirtualHost.programOf(second));
            Thread.sleep(2 * LINK_TIMEOUT.toMillis());
            Running.signal("CONT", VirtualHost.programOf(second));
            second.signal("CONT"); // nsenter stops with its child.

            Thread.sleep(500);
            assertThat(first.out() + second.out()).doesNotContain("failed");

            beta.shell("ip link set cable down");

            assertThat(first.await().assertStatus(1).out()).contains("PeerFailedException", "rank 1", "cut off", BETA);
            assertThat(second.await().assertStatus(1).out()).contains("PeerFailedException", "rank 0", "cut off");
        }
    }

    @Test
    void survivorsMeetAgainOnAnotherHostAndGoOnAloneOnceCutOff() {
        try (Running first = meeting(alpha, Member.process(0, 3, "outlive")).start();
                Running second = meeting(beta, Member.process(1, 3, "outlive")).start();
                Running third = meeting(alpha, Member.process(2, 3, "outlive")).start()) {
            List<Running> survivors = List.of(second, third);
            survivors.forEach(survivor -> survivor.awaitLines("rank", 1));
            assertThat(beta.on(Command.muster("status")).run().assertSuccess().out())
                    .containsPattern("\n  2 +elsewhere\n");

            Running.signal("KILL", VirtualHost.programOf(first));
            assertThat(survivors.stream()
                            .map(survivor -> survivor.awaitLines("rank", 2).get(1)))
                    .containsExactlyElementsOf(Member.reportsOn("ab"));

            beta.shell("ip link set cable down");
            for (Running survivor : survivors) {
                assertThat(survivor.await().assertSuccess().lines()).containsAll(Member.reportsOn("a"));
            }
        }
    }

    /** Both hosts have the bridge's address, as they do with Docker, and nobody has the first one. */
    @Test
    void deadAndSharedAddressesArePassedOver() {
        for (VirtualHost host : List.of(alpha, beta)) {
            host.shell("ip link add bridge0 type veth peer bridge1; ip address add 198.51.100.1/24 dev bridge0;"
                    + " ip link set bridge0 up; ip link set bridge1 up");
        }
        String candidates = NETWORK + ".9:24600,198.51.100.1:24600," + ALPHA + ":24600";
        assertPair(job -> job.env("MUSTER_RENDEZVOUS", candidates), "ab");
    }

    @Test
    void aHostsOwnNameWillDoThoughItMeansLoopbackThere() {
        beta.shell("echo " + ALPHA + " alpha >>/run/hosts");
        UnaryOperator<Command> byName =
                job -> job.env("MUSTER_RENDEZVOUS", "alpha:24600").env("LOCAL_WORLD_SIZE", 1);
        assertPair(byName, "ab");
    }

    @Test
    void ranksInSeparateProcessNamespacesShareMemoryIfTheyShareADirectory() {
        assertPair(job -> job.env("MUSTER_DIRECTORY", directory), "aa");
    }

    @Test
    void aJobOnOneNodeListensOnLoopbackAtMost() {
        assertThat(listenersOf(Command.ranks(2, Member.class))).isEmpty();
        assertThat(listenersOf(Command.ranks(2, Member.class, "--set", "transport=tcp")))
                .hasSize(2)
                .allMatch(socket -> socket.contains("127.0.0.1"));
    }

    private List<String> listenersOf(Command job) {
        try (Running running = alpha.on(job.with("loop")).start()) {
            running.awaitLines("rank", 2);
            return alpha.shell("ss --no-header --listening --tcp --numeric")
                    .lines()
                    .toList();
        }
    }

    private void assertPair(UnaryOperator<Command> setUp, String nodes) {
        try (Running first = setUp.apply(member(alpha, 0)).start()) {
            String second = setUp.apply(member(beta, 1)).run().assertSuccess().out();
            assertThat(first.await().assertSuccess().out() + second).contains(Member.reportsOn(nodes));
        }
    }

    private static Command member(VirtualHost host, int rank, Object... arguments) {
        return meeting(host, Member.process(rank, 2, arguments));
    }

    private static Command meeting(VirtualHost host, Command member) {
        return host.on(member.env("MUSTER_RENDEZVOUS", ALPHA + ":24600")
                .env("MUSTER_SECRET", "the job's own secret")
                .env("MUSTER_LINK_TIMEOUT", LINK_TIMEOUT.toSeconds() + "s"));
    }
}
