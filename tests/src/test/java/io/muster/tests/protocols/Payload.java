package io.muster.tests.protocols;

import io.muster.internal.os.IoVec;
import io.muster.internal.os.Memory;
import java.util.Arrays;

/** One side's numbered messages, whose lengths go round so that they land all over a ring. */
final class Payload {
    static final long START = Memory.arrayStart(long[].class);

    final long[] words;
    final IoVec pieces = new IoVec();
    private long number;
    private int length;

    Payload(int mostWords) {
        words = new long[mostWords];
    }

    /** Moves on to the next message, and returns its bytes. */
    int next() {
        length = 1 + (int) (++number * 37 % words.length);
        pieces.clear().add(words, START, (long) length * Long.BYTES);
        return length * Long.BYTES;
    }

    void fill() {
        Arrays.fill(words, 0, length, number);
    }

    boolean isIntact() {
        for (int word = 0; word < length; word++) {
            if (words[word] != number) {
                return false;
            }
        }
        return true;
    }
}
