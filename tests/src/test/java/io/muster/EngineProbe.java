package io.muster;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.internal.os.Place;
import io.muster.internal.shm.Region;

/** Tells tests which path a communicator's calls have taken. */
public final class EngineProbe {
    private EngineProbe() {}

    /** How many operations of the join were queued, since they could not end at once. */
    public static long stalls(Communicator communicator) {
        return communicator.state.session().engine().stalls();
    }

    /** How many calls missed the cache, plus how many board steps were not eager. */
    public static long detours(Communicator communicator) {
        return communicator.state.dispatcher().detours();
    }

    public static int operationsThatHoldMemory(Communicator communicator) {
        return communicator.state.session().engine().holding().size();
    }

    public static Region region(Communicator communicator) {
        return communicator.state.session().membership().region();
    }

    /** How many calls of the join each algorithm has served. */
    public static String counters(Communicator communicator) {
        return communicator.state.session().context().counters().table();
    }

    public static Place placeOf(Communicator communicator, int rank) {
        return communicator.state.group().topology().placeOf(rank);
    }

    /** Makes a call, and checks that it was found in the cache and was eager. */
    public static void assertEager(Communicator communicator, String name, Runnable call) {
        long before = detours(communicator);
        call.run();
        assertThat(detours(communicator) - before).as("detours of %s", name).isZero();
    }
}
