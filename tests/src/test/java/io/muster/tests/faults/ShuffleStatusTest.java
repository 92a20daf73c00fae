package io.muster.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.muster.Communicator;
import io.muster.shuffle.Batch;
import io.muster.shuffle.Shuffle;
import io.muster.shuffle.ShuffleMetrics;
import io.muster.shuffle.ShuffleWriter;
import io.muster.tests.faults.ScriptedRanks.Task;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.logging.Logger;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the API, {@code muster status}, the log and the flight recorder say of a shuffle. */
class ShuffleStatusTest {
    private static final int BUDGET = 1 << 20;

    @TempDir(factory = InSharedMemory.class)
    Path directory;

    private final Shuffle[] ends = new Shuffle[2];

    @ParameterizedTest
    @ValueSource(strings = {"transport=auto", "transport=tcp"})
    void keptBatchesThatStarveASenderAreNamed(String transport) throws InterruptedException {
        BlockingQueue<String> log = new LinkedBlockingQueue<>();
        Logger logger = Logger.getLogger("io.muster");
        logger.setFilter(entry -> !log.add(entry.getMessage()));
        try (ScriptedRanks group = ScriptedRanks.join("kept", 2, directory, "warn-after=1s", transport)) {
            group.all(this::open);
            Task<?> sender = group.start(0, world -> {
                send(2, BUDGET);
                drainAndClose(world);
            });
            Batch kept = ends[1].take();

            String reason = "write of shuffle orders (its budget is used up: rank 1 keeps 1048576 bytes in batches";
            assertThat(log.poll(1, TimeUnit.MINUTES)).contains(reason);
            assertThat(Statuses.await(directory, reason))
                    .containsPattern("\n  0 +\\d+ +waiting .* 1.0 MiB +\\d.* MiB\n")
                    .containsPattern("\n  orders +0 +1 +1 in 1.0 MiB +0 in 0 B +\\S+ s +0 B +1.0 MiB +1.0 MiB\n")
                    .containsPattern("\n  orders +1 +0 +0 in 0 B +1 in 1.0 MiB ");
            assertThat(Statuses.run(directory, "--format=json").out())
                    .contains("{\"name\":\"orders\",\"rank\":0,\"first_peer\":1,\"last_peer\":1,\"records_sent\":1,")
                    .contains("\"bytes_unread\":0,\"bytes_kept\":1048576,\"budget_bytes\":1048576}")
                    .contains("\"bytes_moved\":1048576");

            kept.close();
            group.start(1, this::drainAndClose).result();
            sender.result();
            assertThat(ends[0].metrics().peers().get(1).heldBack()).isGreaterThan(Duration.ofMillis(500));
            assertThat(Statuses.table(directory)).doesNotContain("orders");
        } finally {
            logger.setFilter(null);
        }
    }

    @Test
    void metricsAndEventsCountEachPeer(@TempDir Path output) throws IOException {
        Path file = output.resolve("events.jfr");
        try (Recording recording = new Recording();
                ScriptedRanks group = ScriptedRanks.join("events", 2, directory)) {
            recording.start();
            group.all(this::open);
            send(3, 1001);
            group.all(this::drainAndClose);
            recording.dump(file);
        }
        assertThat(ends[0].metrics().name()).isEqualTo("orders");
        assertThat(ends[0].metrics().peers().get(1))
                .isEqualTo(new ShuffleMetrics.Peer(1, 3, 3003, 0, 0, Duration.ZERO, 0, 0));
        assertThat(ends[1].metrics().peers().get(0))
                .isEqualTo(new ShuffleMetrics.Peer(0, 0, 0, 3, 3003, Duration.ZERO, 0, 0));
        assertThat(RecordingFile.readAllEvents(file))
                .filteredOn("eventType.name", "io.muster.Shuffle")
                .map(event -> tuple(List.of("name", "rank", "peer", "bytesSent", "recordsReceived").stream()
                        .map(event::getValue)
                        .toArray()))
                .contains(tuple("orders", 0, 1, 3003L, 0L), tuple("orders", 1, 0, 0L, 3L));
    }

    private void open(Communicator world) {
        ends[world.rank()] =
                Shuffle.builder(world).name("orders").budget(BUDGET).open();
    }

    private void send(int batches, int bytes) {
        try (ShuffleWriter out = ends[0].writer()) {
            for (int batch = 0; batch < batches; batch++) {
                out.reserve(1, bytes);
                out.commit();
            }
        }
    }

    private void drainAndClose(Communicator world) {
        try (Shuffle shuffle = ends[world.rank()]) {
            shuffle.endWrites();
            for (Batch batch = shuffle.take(); batch != null; batch = shuffle.take()) batch.close();
        }
    }
}
