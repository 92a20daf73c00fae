package io.muster.mpi.internal;

import java.util.Comparator;
import java.util.stream.IntStream;

/** Where the program wants each rank's block of a collective, in bytes. It is filled in anew for each call. */
final class ReceiveBlocks {
    final long[] room;
    final long[] origins;

    ReceiveBlocks(int ranks) {
        room = new long[ranks];
        origins = new long[ranks];
    }

    void setEven(int count, TypeMap map) {
        PendingError.checkCount(count);
        for (int rank = 0; rank < room.length; rank++) {
            room[rank] = count * map.size;
            origins[rank] = (long) rank * count * map.extent;
        }
    }

    void set(int[] counts, int[] displacements, TypeMap map) {
        for (int rank = 0; rank < room.length; rank++) {
            room[rank] = PendingError.checkCount(counts[rank]) * map.size;
            origins[rank] = counts[rank] == 0 ? 0 : displacements[rank] * map.extent;
        }
    }

    /** Whether dense blocks of these sizes can go straight to their places in a buffer of so many bytes. */
    boolean takeDirectly(long[] sent, long bufferBytes) {
        long end = 0;
        boolean ascending = true;
        for (int rank = 0; rank < room.length; rank++) {
            if (sent[rank] > room[rank] || origins[rank] < 0 || origins[rank] + sent[rank] > bufferBytes) {
                return false;
            }
            ascending &= sent[rank] == 0 || origins[rank] >= end;
            end = sent[rank] == 0 ? end : origins[rank] + sent[rank];
        }
        return ascending || areApart(origins, sent);
    }

    Items itemsOf(int rank, ProgramBuffer buffer, TypeMap map) {
        return new Items(buffer, origins[rank], map.size == 0 ? 0 : room[rank] / map.size, map);
    }

    static boolean areApart(long[] origins, long[] lengths) {
        int[] order = IntStream.range(0, origins.length)
                .filter(rank -> lengths[rank] > 0)
                .boxed()
                .sorted(Comparator.comparingLong(rank -> origins[rank]))
                .mapToInt(Integer::intValue)
                .toArray();
        return IntStream.range(1, order.length)
                .allMatch(place -> origins[order[place - 1]] + lengths[order[place - 1]] <= origins[order[place]]);
    }
}
