package io.muster.internal.health;

import io.muster.internal.plan.Topology;
import io.muster.internal.shm.status.Ballot;
import io.muster.internal.shm.status.Doorbells;
import io.muster.internal.shm.status.RankRecord;
import io.muster.internal.shm.status.StatusFile;
import java.lang.invoke.VarHandle;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Whether one rank's join is open and its group works. Any thread may fail or close it. */
public final class Health {
    private final StatusFile status;
    private final Doorbells doorbells;
    private final @Nullable Network network;
    private final Peers peers;
    private final long failedWord;
    private final Consumer<Failure> onFailure;

    private volatile boolean closed;
    private boolean failureReported;

    /** {@code onFailure} is told of the group's failure, once. */
    public Health(
            StatusFile status,
            Doorbells doorbells,
            Topology topology,
            @Nullable Network network,
            Consumer<Failure> onFailure) {
        this.status = status;
        this.doorbells = doorbells;
        this.network = network;
        this.onFailure = onFailure;
        failedWord = status.failedWord();
        peers = new Peers(status, topology, network);
    }

    /** In the joined communicator, as is {@link #size}. */
    public int rank() {
        return status.rank();
    }

    public int size() {
        return status.size();
    }

    public RankRecord record() {
        return status.record();
    }

    public Doorbells doorbells() {
        return doorbells;
    }

    /** Null if all ranks share a node. */
    public @Nullable Network network() {
        return network;
    }

    public Peers peers() {
        return peers;
    }

    public boolean isClosed() {
        return closed;
    }

    /** Throws if the join is closed or its group has failed. */
    public void check() {
        // Close sets its flag before it blanks the status file, so the flag is read last.
        if (StatusFile.hasFailed(failedWord) || closed) {
            throw whyUnusable();
        }
    }

    /** Ends a call. A rank that fails may reuse memory that the call was reading, so those reads come first. */
    public void checkAfterCall() {
        VarHandle.acquireFence();
        check();
    }

    /** Fails the group because this rank gives up, as in "rank 3 ...". */
    public Failure abort(String reason) {
        return fail(new Failure(Failure.Kind.ABORTED, rank(), "rank " + rank() + " " + reason));
    }

    /** For a call that threw half way, which no peer could recover from. Returns what the caller should get. */
    public RuntimeException failWith(Throwable thrown) {
        if (closed) {
            return whyUnusable();
        }
        if (!(thrown instanceof Failure)) {
            abort("threw in a call: " + thrown);
        }
        if (thrown instanceof Error error) {
            throw error;
        }
        return (RuntimeException) thrown;
    }

    /** Fails the group, and returns its first cause, which may be an earlier one. */
    public synchronized Failure fail(Failure cause) {
        if (closed) {
            return whyUnusable();
        }
        boolean first = !status.hasFailed();
        status.fail(cause.encode());
        doorbells.ringAll();
        if (first && cause.rank() == rank()) {
            // A rank that gives up may never call again, so those who shrink must not wait for it.
            record().cast(Ballot.WITHDRAWAL);
        }
        if (first && network != null) {
            network.announce(status.cause().orElseThrow());
        }
        return whyUnusable();
    }

    /** Refuses all calls from now on; false if it did so already. */
    public synchronized boolean close() {
        boolean wasOpen = !closed;
        closed = true;
        return wasOpen;
    }

    private synchronized Failure whyUnusable() {
        if (closed) {
            return new Failure(Failure.Kind.CLOSED, Failure.NO_RANK, "the communicator is closed.");
        }
        Failure cause = Failure.decode(status.cause().orElseThrow());
        if (!failureReported) {
            failureReported = true;
            onFailure.accept(cause);
            FlightEvents.failed(rank(), cause);
        }
        return cause;
    }
}
