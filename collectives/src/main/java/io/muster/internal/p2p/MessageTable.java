package io.muster.internal.p2p;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Messages that wait for a frame, by its key: posted receives, or either side of a rendezvous. */
final class MessageTable {
    private final MatchTable table = new MatchTable();

    /** Not cleared on removal: the same message mostly takes the entry again, and then nothing is stored. */
    private Message[] messages = new Message[table.capacity()];

    /** How many wait for each rank, after those that wait for any. */
    private final int[] bySource;

    private int wildcards;

    MessageTable(int ranks) {
        bySource = new int[ranks + 1];
    }

    /** Whether a message names this source, which may be {@link Message#ANY}. */
    boolean awaits(int source) {
        return bySource[source - Message.ANY] > 0;
    }

    /** Whether a message from this rank could match one of these. */
    boolean competesFor(int source) {
        return !table.isEmpty() && (awaits(source) || awaits(Message.ANY));
    }

    void add(Message message, long context, int tag) {
        int entry = table.add(context, message.peer, tag);
        if (entry >= messages.length) {
            messages = Arrays.copyOf(messages, table.capacity());
        }
        if (messages[entry] != message) {
            messages[entry] = message;
        }
        message.entry = entry;
        count(message, 1);
    }

    @Nullable
    Message oldest() {
        return table.isEmpty() ? null : messages[table.oldest()];
    }

    /**
     * Removes the oldest message that a frame matches. A wildcard is a key too, so this takes four look-ups at most.
     */
    @Nullable
    Message take(long context, int source, int tag) {
        if (table.isEmpty()) {
            return null;
        }
        int entry = table.find(context, source, tag);
        if (wildcards > 0 && tag != Message.COLLECTIVE) {
            entry = table.olderOf(entry, table.find(context, Message.ANY, tag));
            entry = table.olderOf(entry, table.find(context, source, Message.ANY));
            entry = table.olderOf(entry, table.find(context, Message.ANY, Message.ANY));
        }
        if (entry == MatchTable.NONE) {
            return null;
        }
        remove(messages[entry]);
        return messages[entry];
    }

    void remove(Message message) {
        table.remove(message.entry);
        count(message, -1);
    }

    /** Adds a message under the number of its offer. */
    void addOffer(Message message) {
        add(message, message.offer, 0);
    }

    Message takeOffer(int source, long offer) {
        Message message = take(offer, source, 0);
        if (message == null) {
            throw new IllegalStateException("a frame names offer " + offer + ", which is not open.");
        }
        return message;
    }

    private void count(Message message, int change) {
        bySource[message.peer - Message.ANY] += change;
        wildcards += message.hasWildcard() ? change : 0;
    }
}
