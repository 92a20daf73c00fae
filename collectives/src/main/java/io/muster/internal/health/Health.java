package io.muster.internal.health;

import io.muster.internal.plan.Topology;
import io.muster.internal.shm.status.Ballot;
import io.muster.internal.shm.status.Doorbells;
import io.muster.internal.shm.status.RankRecord;
import io.muster.internal.shm.status.StatusFile;
import java.lang.invoke.VarHandle;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Whether one rank's join is open and its group works. Any thread may fail or close it. */
public final class Health {
    private final StatusFile status;
    private final Doorbells doorbells;
    private final @Nullable Network network;
    private final Peers peers;
    private final long failedWord;
    private final List<Consumer<Failure>> listeners = new CopyOnWriteArrayList<>();

    private volatile boolean closed;
    private boolean failureReported;

    /** Whether this rank has failed the group, and has yet to tell the ranks that do not read the status file. */
    private boolean failedHere;

    /** Made beforehand, for when the heap or the stack is too full to word a better one. */
    private final byte[] causeOfLastResort;

    public Health(StatusFile status, Doorbells doorbells, Topology topology, @Nullable Network network) {
        this.status = status;
        this.doorbells = doorbells;
        this.network = network;

        failedWord = status.failedWord();
        causeOfLastResort = new Failure(
                        Failure.Kind.ABORTED,
                        status.rank(),
                        "rank " + status.rank() + " ran out of heap or stack in a call.")
                .encode()
                .getBytes(StandardCharsets.UTF_8);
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

    /** The listener is told of the group's failure once, by the first thread that meets it. */
    public void onFailure(Consumer<Failure> listener) {
        listeners.add(listener);
    }

    public boolean isClosed() {
        return closed;
    }

    /** Whether the join is open and its group has not failed. */
    public boolean works() {
        // Close sets its flag before it blanks the status file, so the flag is read last.
        return !StatusFile.hasFailed(failedWord) && !closed;
    }

    /** Throws unless the join {@link #works}. */
    public void check() {
        if (!works()) {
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
            try {
                abort("threw in a call: " + thrown);
            } catch (VirtualMachineError again) {
                // The ranks of this machine see this within a sleep; the others, once this rank calls again or closes.
                failAsLastResort();
            }
        }
        if (thrown instanceof Error error) {
            throw error;
        }
        return (RuntimeException) thrown;
    }

    /** As {@link #failWith} for a thread that only worked for others: an error is the cause of the failure too. */
    public RuntimeException failQuietly(Throwable thrown) {
        try {
            return failWith(thrown);
        } catch (Error error) {
            return whyUnusable();
        }
    }

    /** Fails the group, and returns its first cause, which may be an earlier one. */
    public synchronized Failure fail(Failure cause) {
        if (!closed) {
            failedHere |= !status.hasFailed();
            status.fail(cause.encode());
            doorbells.ringAll();
        }
        return whyUnusable();
    }

    private synchronized void failAsLastResort() {
        failedHere |= !status.hasFailed();
        status.fail(causeOfLastResort);
    }

    /** Refuses all calls from now on; false if it did so already. */
    public synchronized boolean close() {
        boolean wasOpen = !closed;
        closed = true;
        return wasOpen;
    }

    /** For a join that no longer {@link #works}. */
    public synchronized Failure whyUnusable() {
        if (closed) {
            return new Failure(Failure.Kind.CLOSED, Failure.NO_RANK, "the communicator is closed.");
        }
        Failure cause = Failure.decode(status.cause().orElseThrow());
        if (failedHere) {
            if (cause.rank() == rank()) {
                // A rank that gives up may never call again, so those who shrink must not wait for it.
                record().cast(Ballot.WITHDRAWAL);
            }
            if (network != null) {
                network.announce(cause.encode());
            }
            failedHere = false;
        }
        if (!failureReported) {
            failureReported = true;
            listeners.forEach(listener -> listener.accept(cause));
            FlightEvents.failed(rank(), cause);
        }
        return cause;
    }
}
