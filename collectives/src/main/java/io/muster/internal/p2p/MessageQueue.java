package io.muster.internal.p2p;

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

    boolean remove(Message message) {
        Message before = null;
        for (Message each = first; each != message; each = each.next) {
            if (each == null) {
                return false;
            }
            before = each;
        }
        if (before == null) {
            first = message.next;
        } else {
            before.next = message.next;
        }
        if (last == message) {
            last = before;
        }
        message.next = null;
        return true;
    }

    /** The first receive that such a message would match. */
    @Nullable
    Message matching(long context, int tag) {
        Message each = first;
        while (each != null && !each.matches(context, tag)) {
            each = each.next;
        }
        return each;
    }

    /** Removes the message of an offer. */
    Message take(long offer) {
        Message each = first;
        while (each != null && each.number != offer) {
            each = each.next;
        }
        if (each == null) {
            throw new IllegalStateException("a frame names offer " + offer + ", which is not open.");
        }
        remove(each);
        return each;
    }
}
