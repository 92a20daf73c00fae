package io.muster.internal.shm;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.internal.os.Memory;
import io.muster.internal.os.NonTemporalCopy;
import io.muster.internal.shm.pipe.Pipe;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Random;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(60)
class PipeTest {
    private static final long START = Memory.arrayStart(byte[].class);

    @TempDir
    Path directory;

    @ParameterizedTest
    @EnumSource(names = {"NEVER", "ALWAYS"})
    void framesArriveWholeAndInOrderOverManyWraps(CacheBypass.Mode mode) {
        try (LocalGroup group = new LocalGroup(directory, 2, mode)) {
            Pipe.Writer writer = new Pipe.Writer(group.regions.get(0), group.doorbells.get(0), 1);
            Pipe.Reader reader = new Pipe.Reader(group.regions.get(1), group.doorbells.get(1), 0);
            Deque<byte[]> inFlight = new ArrayDeque<>();
            Random random = new Random(1);
            int refusals = 0;
            for (int turn = 0; turn < 20_000; turn++) {
                if (random.nextInt(100) < (turn / 1000 % 2 == 0 ? 70 : 30)) {
                    byte[] payload = new byte[random.nextInt(random.nextBoolean() ? 40 : writer.largestPayload(0) + 1)];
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
            assertThat(writer.bypass().bypassedBytes() > 0)
                    .isEqualTo(mode == CacheBypass.Mode.ALWAYS && NonTemporalCopy.isAvailable());
        }
    }

    private static boolean trySend(Pipe.Writer writer, byte[] payload) {
        boolean fits = writer.claim(payload.length) != 0;
        if (fits) {
            writer.write(0, payload, START, payload.length);
            writer.commit(payload.length);
        }
        return fits;
    }

    private static byte[] tryReceive(Pipe.Reader reader) {
        int bytes = reader.next(0);
        if (bytes < 0) {
            return null;
        }
        byte[] payload = new byte[bytes];
        reader.read(0, payload, START, bytes);
        reader.finish(bytes);
        return payload;
    }
}
