package io.muster.tests.protocols;

import io.muster.internal.os.Membarrier;
import io.muster.internal.os.Place;
import io.muster.internal.shm.CacheBypass;
import io.muster.internal.shm.Region;
import io.muster.internal.shm.board.Board;
import io.muster.internal.shm.board.BoardCollectives;
import io.muster.internal.shm.pipe.Pipe;
import io.muster.internal.shm.status.Doorbells;
import io.muster.internal.shm.status.StatusFile;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.UUID;

/** Two members of one real region. A stress test's two actors play one each, one call per jcstress state. */
final class Pair {
    private static final int[] RANKS = {0, 1};

    private final StatusFile[] statuses = new StatusFile[2];
    private final Region[] regions = new Region[2];
    private final Doorbells[] doorbells = new Doorbells[2];

    Pair() {
        String name = "stress-" + UUID.randomUUID();
        boolean membarrier = Membarrier.register();
        for (int rank : RANKS) {
            while (statuses[rank] == null) {
                statuses[rank] = StatusFile.tryEnter(Path.of("/dev/shm"), name, rank, 2, "", refusal -> refusal)
                        .orElse(null);
            }
            regions[rank] = Region.open(statuses[rank].regionPath(), RANKS, rank, 1, CacheBypass.Mode.NEVER, Place.ANY);
            doorbells[rank] = new Doorbells(statuses[rank], membarrier, false);
        }
        regions[0].unlink();
        Runtime.getRuntime()
                .addShutdownHook(new Thread(() -> Arrays.stream(statuses).forEach(StatusFile::close)));
    }

    Doorbells doorbells(int rank) {
        return doorbells[rank];
    }

    BoardCollectives board(int rank) {
        long[] sections =
                Arrays.stream(RANKS).mapToLong(regions[rank]::firstBoardSection).toArray();
        return new BoardCollectives(new Board(regions[rank], doorbells[rank], RANKS, sections, rank));
    }

    Pipe.Writer writer() {
        return new Pipe.Writer(regions[0], doorbells[0], 1);
    }

    Pipe.Reader reader() {
        return new Pipe.Reader(regions[1], doorbells[1], 0);
    }
}
