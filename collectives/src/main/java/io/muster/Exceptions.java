package io.muster;

import io.muster.internal.health.Failure;
import io.muster.internal.health.Health;
import io.muster.internal.os.OsException;

/** Turns what the internal packages throw into the public exceptions. Anything else passes unchanged. */
final class Exceptions {
    private Exceptions() {}

    /** Loading this class allocates, so it must not wait until an {@link OutOfMemoryError} is to be handled. */
    static void load() {
        // Calling it is enough.
    }

    /** For what a call threw inside the gate. After an error it may be half made, so the group fails. */
    static RuntimeException translate(Throwable thrown, Health health) {
        return translate(
                thrown instanceof RuntimeException exception ? exception : health.failWith(thrown), health.rank());
    }

    static RuntimeException translate(RuntimeException thrown, int ownRank) {
        if (thrown instanceof Failure failure) {
            return translate(failure, ownRank);
        }
        if (thrown instanceof UserReduction.Thrown) {
            return new MusterException(thrown.getMessage() + ". The group has failed.", thrown.getCause());
        }
        return thrown instanceof OsException refusal ? translate(refusal) : thrown;
    }

    static MusterException translate(OsException refusal) {
        return new MusterException(refusal.getMessage(), null);
    }

    private static MusterException translate(Failure failure, int ownRank) {
        String message = failure.getMessage();
        return switch (failure.kind()) {
            case PEER_FAILED, ABORTED ->
                failure.rank() == ownRank
                        ? new MusterException(message, null)
                        : new PeerFailedException(message, failure.rank());
            case MISMATCH -> new MismatchException(message);
            case TIMEOUT -> new CollectiveTimeoutException(message);
            case REFUSED, CLOSED -> new MusterException(message, null);
        };
    }
}
