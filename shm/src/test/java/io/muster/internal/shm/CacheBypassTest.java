package io.muster.internal.shm;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.internal.os.Memory;
import io.muster.internal.os.NativeBlock;
import io.muster.internal.os.NonTemporalCopy;
import java.lang.ref.Reference;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(architectures = "amd64")
class CacheBypassTest {
    private static final long START = Memory.arrayStart(byte[].class);
    private static final int RING = 64 << 10;
    private static final int CHUNK = 16 << 10;

    private final byte[] data = new byte[200_000];
    private final NativeBlock target = new NativeBlock(data.length + 256);

    @TempDir
    Path directory;

    CacheBypassTest() {
        new Random(1).nextBytes(data);
    }

    @Test
    void nonTemporalStoresWriteTheirBytesAndNoOthersAtEveryAlignment() {
        assertThat(NonTemporalCopy.isAvailable()).isTrue();
        NonTemporalCopy copy = new NonTemporalCopy();
        NativeBlock offHeap = new NativeBlock(data.length);
        Memory.copy(data, START, null, offHeap.address(), data.length);
        for (int bytes : new int[] {0, 1, 63, 64, 65, 128, 4097, 65_536, 65_600, 199_000}) {
            for (int shift = 0; shift <= 64; shift++) {
                byte[] expected = new byte[bytes + 200];
                System.arraycopy(data, 3, expected, shift, bytes);

                clearTarget();
                copy.copy(data, START + 3, target.address() + shift, bytes);
                assertThat(Arrays.mismatch(written(expected.length), expected)).isEqualTo(-1);

                clearTarget();
                copy.copy(null, offHeap.address() + 3, target.address() + shift, bytes);
                assertThat(Arrays.mismatch(written(expected.length), expected)).isEqualTo(-1);
            }
        }
        Reference.reachabilityFence(offHeap);
    }

    @Test
    void aTrialGoesByItsFastestSamplesAndNeedsAClearGain() {
        try (LocalGroup group = new LocalGroup(directory, 1, CacheBypass.Mode.AUTO)) {
            CacheBypass bypass = group.regions.get(0).newCacheBypass(RING);

            trial(bypass, new double[] {9, 0.5, 0.5, 0.5}, new double[] {9, 0.1, 7, 0.2});
            assertThat(bypassesChunk(bypass)).isTrue();
            assertThat(bypass.beatsReference(CHUNK)).isTrue();

            trial(bypass, new double[] {9, 9, 0.15, 9}, new double[] {0.1, 0.1, 0.1, 0.1});
            assertThat(bypassesChunk(bypass)).isFalse();
            assertThat(bypass.beatsReference(CHUNK)).isFalse();
        }
    }

    @Test
    void chunksThatATrialSplitsArriveWhole() {
        try (LocalGroup group = new LocalGroup(directory, 1, CacheBypass.Mode.AUTO)) {
            CacheBypass bypass = group.regions.get(0).newCacheBypass(RING);
            assertThat(bypass.beatsReference(RING)).isFalse();
            assertThat(bypass.beatsReference(RING)).as("a trial is due").isTrue();
            for (int chunk = 0; chunk < 8; chunk++) {
                clearTarget();
                bypass.copy(data, START, target.address(), 40_001);
                assertThat(written(40_001)).isEqualTo(Arrays.copyOf(data, 40_001));
            }
            assertThat(bypass.isLikely()).as("the trial is over").isEqualTo(bypassesChunk(bypass));
        }
    }

    private static void trial(CacheBypass bypass, double[] ordinary, double[] nonTemporal) {
        for (int sample = 0; sample < ordinary.length; sample++) {
            bypass.record(ordinary[sample], nonTemporal[sample]);
        }
    }

    private boolean bypassesChunk(CacheBypass bypass) {
        long before = bypass.bypassedBytes();
        bypass.copy(data, START, target.address(), CHUNK);
        return bypass.bypassedBytes() > before;
    }

    private void clearTarget() {
        Memory.copy(new byte[data.length + 256], START, null, target.address(), data.length + 256);
    }

    private byte[] written(int bytes) {
        byte[] read = new byte[bytes];
        Memory.copy(null, target.address(), read, START, bytes);
        return read;
    }
}
