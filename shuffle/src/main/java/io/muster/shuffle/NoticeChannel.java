package io.muster.shuffle;

import io.muster.internal.health.RankGroup;
import io.muster.internal.progress.MessageOperation;
import io.muster.internal.progress.ProgressEngine;
import io.muster.internal.reduce.Element;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Queue;
import java.util.function.ObjIntConsumer;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Carries notices in order, and never blocks. One message at a time is in flight to a rank, with all that has queued
 * meanwhile. A link releases a message and its reader acquires it, which orders the writes to a chunk before the reads,
 * and those before its reuse. It needs the gate.
 */
final class NoticeChannel {
    private static final int TAG = 0;
    private static final int MESSAGE_BYTES = 32 * Notice.BYTES;

    private final Line[] lines;
    private final BitSet busy = new BitSet();
    private final MessageOperation receive;
    private final UnsafeBuffer received = new UnsafeBuffer(new byte[MESSAGE_BYTES]);

    NoticeChannel(ProgressEngine engine, RankGroup group) {
        lines = new Line[group.size()];
        Arrays.setAll(lines, rank -> new Line(rank, new MessageOperation(engine, group)));
        receive = new MessageOperation(engine, group);
        startReceive();
    }

    void post(int rank, Notice notice) {
        lines[rank].queued.add(notice);
        lines[rank].posted++;
        busy.set(rank, !lines[rank].push());
    }

    /** Sends what is queued, and hands over what has come, with its source. */
    void advance(ObjIntConsumer<Notice> listener) {
        for (int rank = busy.nextSetBit(0); rank >= 0; rank = busy.nextSetBit(rank + 1)) {
            busy.set(rank, !lines[rank].push());
        }
        while (receive.isDone()) {
            for (int at = 0; at < receive.bytes(); at += Notice.BYTES) {
                listener.accept(Notice.read(received, at), receive.source());
            }
            startReceive();
        }
    }

    /** Notes how much has been posted so far, for {@link #hasSentUpToMark}. */
    void mark() {
        for (Line line : lines) {
            line.mark = line.posted;
        }
    }

    boolean hasSentUpToMark(int rank) {
        return lines[rank].sent >= lines[rank].mark;
    }

    boolean isSending() {
        return !busy.isEmpty();
    }

    boolean isSendingTo(int rank) {
        return busy.get(rank);
    }

    /** Stops receiving; false if notices are still on their way out or in. */
    boolean tryClose() {
        return busy.isEmpty() && receive.cancel();
    }

    private void startReceive() {
        receive.receive(
                received.byteArray(), received.addressOffset(), MESSAGE_BYTES, Element.BYTE, MessageOperation.ANY, TAG);
        if (!receive.isDone()) {
            receive.stall();
        }
    }

    private static final class Line {
        final Queue<Notice> queued = new ArrayDeque<>();
        long posted;
        long sent;
        long mark;

        private final int rank;
        private final MessageOperation send;
        private final UnsafeBuffer buffer = new UnsafeBuffer(new byte[MESSAGE_BYTES]);

        Line(int rank, MessageOperation send) {
            this.rank = rank;
            this.send = send;
        }

        /** True once all has been sent. */
        boolean push() {
            while (send.isDone()) {
                sent = posted - queued.size();
                if (queued.isEmpty()) {
                    return true;
                }
                int bytes = 0;
                for (; bytes < MESSAGE_BYTES && !queued.isEmpty(); bytes += Notice.BYTES) {
                    queued.remove().write(buffer, bytes);
                }
                send.send(buffer.byteArray(), buffer.addressOffset(), bytes, Element.BYTE, rank, TAG, false);
                if (!send.isDone()) {
                    send.stall();
                }
            }
            return false;
        }
    }
}
