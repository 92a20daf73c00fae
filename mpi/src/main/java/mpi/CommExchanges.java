package mpi;

import static io.muster.mpi.internal.DataCollectives.Pattern.ALL_GATHER;
import static io.muster.mpi.internal.DataCollectives.Pattern.ALL_TO_ALL;

import io.muster.mpi.internal.CallOperands;
import io.muster.mpi.internal.DataCollectives;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** The collectives of a {@link Comm} that move data between all ranks. */
abstract class CommExchanges extends CommRooted {
    /** Puts the ranks' items one after another at every rank. The receive count is per rank. */
    public void allGather(
            @Nullable Object sendBuf,
            int sendCount,
            Datatype sendType,
            @Nullable Object recvBuf,
            int recvCount,
            Datatype recvType)
            throws MPIException {
        DataCollectives.even(
                context(), ALL_GATHER, sendBuf, sendCount, sendType, recvBuf, recvCount, recvType, 0, true);
    }

    /** Starts {@link #allGather(Object, int, Datatype, Object, int, Datatype)}. */
    public Request iAllGather(
            @Nullable Buffer sendBuf,
            int sendCount,
            Datatype sendType,
            @Nullable Buffer recvBuf,
            int recvCount,
            Datatype recvType)
            throws MPIException {
        return DataCollectives.even(
                context(), ALL_GATHER, sendBuf, sendCount, sendType, recvBuf, recvCount, recvType, 0, false);
    }

    /** An allGather in place: each rank's own items lie in their block already. */
    public void allGather(@Nullable Object buf, int count, Datatype type) throws MPIException {
        DataCollectives.even(context(), ALL_GATHER, CallOperands.IN_PLACE, 0, type, buf, count, type, 0, true);
    }

    /** Starts {@link #allGather(Object, int, Datatype)}. */
    public Request iAllGather(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return DataCollectives.even(context(), ALL_GATHER, CallOperands.IN_PLACE, 0, type, buf, count, type, 0, false);
    }

    /** Puts each rank's items at its displacement in every rank's buffer. */
    public void allGatherv(
            @Nullable Object sendBuf,
            int sendCount,
            Datatype sendType,
            @Nullable Object recvBuf,
            int[] recvCounts,
            int[] recvDispls,
            Datatype recvType)
            throws MPIException {
        DataCollectives.gatherv(
                context(),
                ALL_GATHER,
                sendBuf,
                sendCount,
                sendType,
                recvBuf,
                recvCounts,
                recvDispls,
                recvType,
                0,
                true);
    }

    /** Starts {@link #allGatherv(Object, int, Datatype, Object, int[], int[], Datatype)}. */
    public Request iAllGatherv(
            @Nullable Buffer sendBuf,
            int sendCount,
            Datatype sendType,
            @Nullable Buffer recvBuf,
            int[] recvCounts,
            int[] recvDispls,
            Datatype recvType)
            throws MPIException {
        return DataCollectives.gatherv(
                context(),
                ALL_GATHER,
                sendBuf,
                sendCount,
                sendType,
                recvBuf,
                recvCounts,
                recvDispls,
                recvType,
                0,
                false);
    }

    /** An allGatherv in place: each rank's own items lie at their displacement already. */
    public void allGatherv(@Nullable Object buf, int[] counts, int[] displs, Datatype type) throws MPIException {
        DataCollectives.gatherv(
                context(), ALL_GATHER, CallOperands.IN_PLACE, 0, type, buf, counts, displs, type, 0, true);
    }

    /** Starts {@link #allGatherv(Object, int[], int[], Datatype)}. */
    public Request iAllGatherv(@Nullable Buffer buf, int[] counts, int[] displs, Datatype type) throws MPIException {
        return DataCollectives.gatherv(
                context(), ALL_GATHER, CallOperands.IN_PLACE, 0, type, buf, counts, displs, type, 0, false);
    }

    /** Sends block j of rank i to block i of rank j. Counts are per rank. */
    public void allToAll(
            @Nullable Object sendBuf,
            int sendCount,
            Datatype sendType,
            @Nullable Object recvBuf,
            int recvCount,
            Datatype recvType)
            throws MPIException {
        DataCollectives.even(
                context(), ALL_TO_ALL, sendBuf, sendCount, sendType, recvBuf, recvCount, recvType, 0, true);
    }

    /** Starts {@link #allToAll(Object, int, Datatype, Object, int, Datatype)}. */
    public Request iAllToAll(
            @Nullable Buffer sendBuf,
            int sendCount,
            Datatype sendType,
            @Nullable Buffer recvBuf,
            int recvCount,
            Datatype recvType)
            throws MPIException {
        return DataCollectives.even(
                context(), ALL_TO_ALL, sendBuf, sendCount, sendType, recvBuf, recvCount, recvType, 0, false);
    }

    /** An allToAll with a count and a displacement for each block. */
    public void allToAllv(
            @Nullable Object sendBuf,
            int[] sendCounts,
            int[] sendDispls,
            Datatype sendType,
            @Nullable Object recvBuf,
            int[] recvCounts,
            int[] recvDispls,
            Datatype recvType)
            throws MPIException {
        DataCollectives.allToAllv(
                context(), sendBuf, sendCounts, sendDispls, sendType, recvBuf, recvCounts, recvDispls, recvType, true);
    }

    /** Starts {@link #allToAllv(Object, int[], int[], Datatype, Object, int[], int[], Datatype)}. */
    public Request iAllToAllv(
            @Nullable Buffer sendBuf,
            int[] sendCounts,
            int[] sendDispls,
            Datatype sendType,
            @Nullable Buffer recvBuf,
            int[] recvCounts,
            int[] recvDispls,
            Datatype recvType)
            throws MPIException {
        return DataCollectives.allToAllv(
                context(), sendBuf, sendCounts, sendDispls, sendType, recvBuf, recvCounts, recvDispls, recvType, false);
    }

    /** An allToAllv with a datatype for each block, and displacements in bytes. */
    public void allToAllw(
            @Nullable Object sendBuf,
            int[] sendCounts,
            int[] sendDispls,
            Datatype[] sendTypes,
            @Nullable Object recvBuf,
            int[] recvCounts,
            int[] recvDispls,
            Datatype[] recvTypes)
            throws MPIException {
        DataCollectives.allToAllw(
                context(),
                sendBuf,
                sendCounts,
                sendDispls,
                sendTypes,
                recvBuf,
                recvCounts,
                recvDispls,
                recvTypes,
                true);
    }

    /** The same on buffers. */
    public void allToAllw(
            @Nullable Buffer sendBuf,
            int[] sendCounts,
            int[] sendDispls,
            Datatype[] sendTypes,
            @Nullable Buffer recvBuf,
            int[] recvCounts,
            int[] recvDispls,
            Datatype[] recvTypes)
            throws MPIException {
        allToAllw((Object) sendBuf, sendCounts, sendDispls, sendTypes, recvBuf, recvCounts, recvDispls, recvTypes);
    }

    /** Starts {@link #allToAllw(Buffer, int[], int[], Datatype[], Buffer, int[], int[], Datatype[])}. */
    public Request iAllToAllw(
            @Nullable Buffer sendBuf,
            int[] sendCounts,
            int[] sendDispls,
            Datatype[] sendTypes,
            @Nullable Buffer recvBuf,
            int[] recvCounts,
            int[] recvDispls,
            Datatype[] recvTypes)
            throws MPIException {
        return DataCollectives.allToAllw(
                context(),
                sendBuf,
                sendCounts,
                sendDispls,
                sendTypes,
                recvBuf,
                recvCounts,
                recvDispls,
                recvTypes,
                false);
    }
}
