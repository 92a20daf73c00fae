package io.muster.internal.p2p;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.internal.os.IoVec;
import io.muster.internal.os.Memory;
import org.junit.jupiter.api.Test;

class SenderTest {
    private final Sender sender = new Sender(1, Credits.among(2), new MessageTable(2), new MessageTable(2));

    /** The peer empties a full socket between the sender's try to write a frame and its flush. */
    @Test
    void aBacklogThatEndsJustAfterAFrameWasRefusedCountsAsAMove() {
        Message message = new Message();
        message.data().set(new byte[16], Memory.arrayStart(byte[].class), 16);
        message.size = 16;
        sender.send(message);
        sender.push(new ScriptedLink(true, false));

        long before = sender.moves();
        sender.push(new ScriptedLink(false, false));
        assertThat(sender.moves()).isEqualTo(before);
        sender.push(new ScriptedLink(false, true));
        assertThat(sender.hasWork()).isTrue();
        assertThat(sender.moves()).isGreaterThan(before);
    }

    /** Has frames of 8 bytes, and nothing to read. */
    private record ScriptedLink(boolean takesFrame, boolean flush) implements Link {
        @Override
        public int largestPayload(long messageBytes) {
            return 8;
        }

        @Override
        public boolean trySend(Header header, IoVec data, long from, int length) {
            return takesFrame;
        }

        @Override
        public boolean nextFrame(Header header) {
            return false;
        }

        @Override
        public int remaining() {
            return 0;
        }

        @Override
        public long read(Object base, long address, long most) {
            return 0;
        }
    }
}
