package io.muster.internal.launcher.node;

import io.muster.internal.launcher.rank.RankNotice;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** One rank that is a child of this process, and what it has told. */
final class RankProcess {
    final int rank;
    final Process process;

    private final List<RankNotice> notices = new CopyOnWriteArrayList<>();
    private volatile long endedAt;

    RankProcess(int rank, Process process) {
        this.rank = rank;
        this.process = process;
    }

    /** Passes its output on until it has ended, and returns its status. */
    int watch(Consumer<Event> events) throws InterruptedException {
        LinePump out = LinePump.start(process.getInputStream(), rank, false, events, notices::add);
        LinePump err = LinePump.start(process.getErrorStream(), rank, true, events, notice -> {
            notices.add(notice);
            // Its shutdown hooks may take any time.
            if (notice.topic() == RankNotice.Topic.ABORTED) {
                events.accept(new Event.Broken(
                        "rank " + rank + " aborted the job with status " + notice.value(), notice.value()));
            }
        });
        int status = process.waitFor();
        endedAt = System.nanoTime();
        out.drain();
        err.drain();
        return status;
    }

    long endedAt() {
        return endedAt;
    }

    int[] told(RankNotice.Topic topic) {
        int[] values = {};
        for (RankNotice notice : notices) {
            if (notice.topic() == topic) {
                values = Arrays.copyOf(values, values.length + 1);
                values[values.length - 1] = notice.value();
            }
        }
        return values;
    }
}
