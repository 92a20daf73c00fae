package io.muster.internal.health;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Timespan;

/** Events for the JDK's flight recorder. Loading one is slow, so none is loaded until something records. */
public final class FlightEvents {
    private static final boolean HAS_RECORDER =
            ModuleLayer.boot().findModule("jdk.jfr").isPresent();

    private FlightEvents() {}

    public static boolean mayBeRecording() {
        return HAS_RECORDER && FlightRecorder.isInitialized();
    }

    static void waited(int rank, String call, long nanos) {
        if (mayBeRecording()) {
            new SlowCall(rank, call, nanos).commit();
        }
    }

    static void failed(int rank, Failure cause) {
        if (mayBeRecording()) {
            new GroupFailure(rank, cause).commit();
        }
    }

    @Name("io.muster.SlowCall")
    @Label("Slow Call")
    @Category("Muster")
    @Description("A call that waited for half a second or more has ended")
    static final class SlowCall extends Event {
        int rank;
        String call;

        @Timespan
        long waited;

        SlowCall(int rank, String call, long waited) {
            this.rank = rank;
            this.call = call;
            this.waited = waited;
        }
    }

    @Name("io.muster.Failure")
    @Label("Failure")
    @Category("Muster")
    @Description("A rank has learnt that its group failed")
    static final class GroupFailure extends Event {
        int rank;
        String kind;
        int failedRank;
        String message;

        GroupFailure(int rank, Failure cause) {
            this.rank = rank;
            kind = cause.kind().name();
            failedRank = cause.rank();
            message = String.valueOf(cause.getMessage());
        }
    }
}
