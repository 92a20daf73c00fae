package io.muster.internal.shm.status;

import java.util.BitSet;

/**
 * A wait that has become long, as its rank tells of it.
 *
 * @param what as in {@code barrier #3 on world}
 * @param context the communicator
 * @param call the number of the collective, or 0 if the wait is for something else
 * @param awaited enough ranks to wake it; it may need others after them
 * @param sinceMillis by the wall clock
 * @param moves changes whenever the rank sends or receives something
 * @param looks grows for as long as the rank runs
 * @param certain whether only an awaited rank can make this one go on, since none of its threads could make a call
 */
public record Wait(
        String what,
        long context,
        long call,
        BitSet awaited,
        long sinceMillis,
        long moves,
        long looks,
        boolean certain) {}
