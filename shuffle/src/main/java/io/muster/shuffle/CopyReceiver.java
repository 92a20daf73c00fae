package io.muster.shuffle;

import io.muster.internal.layer.MemoryRange;
import io.muster.internal.progress.MessageOperation;
import io.muster.internal.reduce.Element;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;

/** Fetches the chunks that come as messages, only so far ahead of their reading. It needs the gate. */
final class CopyReceiver {
    private static final int MOST_IN_FLIGHT = 64;

    private record Fetch(IncomingChunk chunk, MessageOperation receive) {}

    private final ShuffleContext context;
    private final Queue<IncomingChunk> queued = new ArrayDeque<>();
    private final List<Fetch> inFlight = new ArrayList<>();
    private long unreadBytes;

    CopyReceiver(ShuffleContext context) {
        this.context = context;
    }

    void add(IncomingChunk chunk) {
        queued.add(chunk);
    }

    void onRead(IncomingChunk chunk) {
        unreadBytes -= chunk.block == null ? 0 : chunk.block.bytes();
    }

    void advance(Consumer<IncomingChunk> onArrival) {
        do {
            while (canStart()) {
                inFlight.add(start(queued.remove()));
            }
            for (int index = inFlight.size() - 1; index >= 0; index--) {
                if (inFlight.get(index).receive.isDone()) {
                    onArrival.accept(inFlight.remove(index).chunk);
                }
            }
        } while (canStart());
    }

    private boolean canStart() {
        if (queued.isEmpty() || inFlight.size() == MOST_IN_FLIGHT) {
            return false;
        }
        long size = context.blocks().sizeFor(queued.element().notice.bytes());
        return unreadBytes == 0 || unreadBytes + size <= context.budget().copyBytes();
    }

    private Fetch start(IncomingChunk chunk) {
        long bytes = chunk.notice.bytes();
        chunk.block = context.blocks().take(bytes);
        chunk.memory = MemoryRange.of(chunk.block).slice(0, bytes);
        unreadBytes += chunk.block.bytes();
        MessageOperation receive = new MessageOperation(context.engine(), context.group());
        receive.receive(
                null, chunk.memory.addressOf(0, bytes), bytes, Element.BYTE, chunk.source, ShuffleContext.COPY_TAG);
        if (!receive.isDone()) {
            receive.stall();
        }
        return new Fetch(chunk, receive);
    }
}
