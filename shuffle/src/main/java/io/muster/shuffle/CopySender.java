package io.muster.shuffle;

import io.muster.internal.progress.MessageOperation;
import io.muster.internal.reduce.Element;
import java.util.ArrayDeque;
import java.util.Queue;

/**
 * Sends chunks as messages, to one rank that cannot read them where they lie. The first few leave at once. The others
 * wait until that rank asks for them, which bounds its memory. It needs the gate.
 */
final class CopySender {
    private static final int MOST_IN_FLIGHT = 16;

    private final ShuffleContext context;
    private final Queue<OutgoingChunk> queued = new ArrayDeque<>();
    private final Queue<MessageOperation> inFlight = new ArrayDeque<>();
    private long eagerBytes;

    CopySender(ShuffleContext context) {
        this.context = context;
    }

    void add(OutgoingChunk chunk) {
        queued.add(chunk);
    }

    /** The chunk has been read, so it no longer waits in its reader's message engine. */
    void onRead(OutgoingChunk chunk) {
        eagerBytes -= chunk.eager ? chunk.heldBytes() : 0;
        chunk.eager = false;
    }

    /** True once all has been sent. */
    boolean advance() {
        while (true) {
            if (!inFlight.isEmpty() && inFlight.element().isDone()) {
                inFlight.remove();
            } else if (!queued.isEmpty() && inFlight.size() < MOST_IN_FLIGHT) {
                inFlight.add(start(queued.remove()));
            } else {
                return inFlight.isEmpty();
            }
        }
    }

    private MessageOperation start(OutgoingChunk chunk) {
        chunk.eager = eagerBytes + chunk.heldBytes() <= context.budget().eagerBytes();
        eagerBytes += chunk.eager ? chunk.heldBytes() : 0;
        MessageOperation send = new MessageOperation(context.engine(), context.group());
        long address = chunk.addressOf(0, chunk.used);
        send.send(null, address, chunk.used, Element.BYTE, chunk.destination, ShuffleContext.COPY_TAG, !chunk.eager);
        if (!send.isDone()) {
            send.stall();
        }
        return send;
    }
}
