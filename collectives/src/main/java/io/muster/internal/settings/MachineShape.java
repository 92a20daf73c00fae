package io.muster.internal.settings;

import io.muster.internal.os.Place;
import java.util.Arrays;

/** A made-up machine, as the setting {@code topology} gives it. Each count is for one part of the level above. */
public record MachineShape(int sockets, int numaNodes, int caches, int cores) {
    private static final int LEVELS = 4;

    /** Reads {@code 2x4x8}. The last number counts the cores, and levels that are left out have one part. */
    public static MachineShape parse(String text) {
        String[] numbers = text.split("\\s*[xX*\u00d7]\\s*", -1);
        if (numbers.length > LEVELS || !Arrays.stream(numbers).allMatch(number -> number.matches("[1-9]\\d{0,3}"))) {
            throw new IllegalArgumentException("expected one to four numbers from 1 to 9999, such as 2x4x8 for"
                    + " 2 NUMA nodes of 4 caches of 8 cores, or 2x2x4x8 for 2 sockets of those");
        }
        int[] counts = {1, 1, 1, 1};
        for (int index = 0; index < numbers.length; index++) {
            counts[LEVELS - numbers.length + index] = Integer.parseInt(numbers[index]);
        }
        return new MachineShape(counts[0], counts[1], counts[2], counts[3]);
    }

    /** The place of a core, whose number counts round. */
    public Place placeOf(int core) {
        int cache = (int) (core / cores % ((long) sockets * numaNodes * caches));
        return new Place(cache / caches / numaNodes, cache / caches, cache);
    }

    @Override
    public String toString() {
        return (sockets > 1 ? sockets + "x" : "") + numaNodes + "x" + caches + "x" + cores;
    }
}
