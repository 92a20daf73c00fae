package io.muster.internal.p2p;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A queue that is linked through its messages, and so allocates nothing. A message is in one queue at a time. */
final class MessageQueue {
    private @Nullable Message first;
    private @Nullable Message last;

    boolean isEmpty() {
        return first == null;
    }

    @Nullable
    Message first() {
        return first;
    }

    void add(Message message) {
        if (last == null) {
            first = message;
        } else {
            last.next = message;
        }
        last = message;
    }

    Message removeFirst() {
        Message removed = Objects.requireNonNull(first);
        first = removed.next;
        removed.next = null;
        last = first == null ? null : last;
        return removed;
    }
}
