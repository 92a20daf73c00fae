package io.muster.internal.progress;

import io.muster.internal.p2p.MessageEngine;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** The operations in flight, and one round of moving them all on. It needs the gate. */
final class Poller {
    final MessageEngine messages;
    private final List<Pollable> tasks = new ArrayList<>();
    long stalls;
    long ends;

    Poller(MessageEngine messages) {
        this.messages = messages;
    }

    int inFlight() {
        return (int) (stalls - ends);
    }

    void schedule(Pollable task) {
        tasks.add(task);
    }

    void poll() {
        messages.poll();
        for (int left = tasks.size(); left != 0; left = Math.decrementExact(left)) {
            if (tasks.get(left - 1).advance()) {
                tasks.remove(left - 1);
            }
        }
    }

    void addAwaited(BitSet ranks) {
        messages.addAwaited(ranks);
        for (int index = 0; index < tasks.size(); index++) {
            tasks.get(index).addAwaited(ranks);
        }
    }
}
