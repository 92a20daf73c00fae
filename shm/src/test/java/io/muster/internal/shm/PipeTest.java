package io.muster.internal.shm;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.internal.os.Memory;
import io.muster.internal.os.Pieces;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class PipeTest {
    private static final long START = Memory.arrayStart(byte[].class);

    @TempDir
    Path directory;

    @Test
    void framesArriveWholeAndInOrderOverManyWraps() {
        try (Group group = new Group(directory, 2)) {
            Pipe.Writer writer = group.regions.get(0).pipeTo(1, group.doorbells.get(0));
            Pipe.Reader reader = group.regions.get(1).pipeFrom(0, group.doorbells.get(1));
            Deque<byte[]> inFlight = new ArrayDeque<>();
            Random random = new Random(1);
            int refusals = 0;
            for (int turn = 0; turn < 20_000; turn++) {
                if (random.nextInt(100) < (turn / 1000 % 2 == 0 ? 70 : 30)) {
                    byte[] payload = new byte[random.nextInt(random.nextBoolean() ? 40 : writer.largestPayload() + 1)];
                    random.nextBytes(payload);
                    if (trySend(writer, payload)) {
                        inFlight.add(payload);
                    } else {
                        refusals++;
                    }
                } else {
                    assertThat(Arrays.equals(tryReceive(reader), inFlight.poll()))
                            .as("turn %d", turn)
                            .isTrue();
                }
            }
            assertThat(refusals).as("times that the pipe was full").isPositive();
        }
    }

    private static boolean trySend(Pipe.Writer writer, byte[] payload) {
        Pieces data = new Pieces();
        data.add(payload, START, payload.length);
        boolean fits = writer.claim(data, 0, payload.length) != 0;
        if (fits) {
            writer.commit(payload.length);
        }
        return fits;
    }

    private static byte[] tryReceive(Pipe.Reader reader) {
        if (reader.next() == 0) {
            return null;
        }
        byte[] payload = new byte[reader.remaining()];
        reader.read(payload, START, payload.length);
        reader.finish();
        return payload;
    }
}
