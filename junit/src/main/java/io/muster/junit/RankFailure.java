package io.muster.junit;

import io.muster.MismatchException;
import io.muster.PeerFailedException;
import java.io.Serializable;
import java.util.Comparator;
import java.util.Objects;
import java.util.stream.Stream;
import org.opentest4j.AssertionFailedError;
import org.opentest4j.TestAbortedException;

/** What a rank threw, and when, on the clock that a machine's processes share. */
record RankFailure(int rank, Throwable thrown, long nanoTime) implements Serializable {
    /** A rank that died is noticed only after those that it took with it. */
    static final Comparator<RankFailure> CAUSE_FIRST =
            Comparator.comparingInt(RankFailure::likelihoodOfFollowing).thenComparingLong(RankFailure::nanoTime);

    /** Causes can form a circle. */
    private static final int MOST_CAUSES = 16;

    RankFailure(int rank, Throwable thrown) {
        this(rank, thrown, System.nanoTime());
    }

    /** Fails the test, or aborts it for an assumption. An IDE can still compare what was expected and found. */
    void rethrow(String group) {
        boolean isAssertion = thrown instanceof AssertionError && thrown.getMessage() != null;
        String message = "rank " + rank + " of " + group + ": " + (isAssertion ? thrown.getMessage() : thrown);
        if (thrown instanceof TestAbortedException) {
            throw new TestAbortedException(message, thrown);
        }
        AssertionError error = thrown instanceof AssertionFailedError unequal
                        && unequal.isExpectedDefined()
                        && unequal.isActualDefined()
                ? new AssertionFailedError(message, unequal.getExpected(), unequal.getActual(), thrown)
                : new AssertionFailedError(message, thrown);
        error.setStackTrace(thrown.getStackTrace());
        throw error;
    }

    /** A rank that throws may close a view on its way out, and so cause a mismatch before it can abort. */
    private int likelihoodOfFollowing() {
        return involves(PeerFailedException.class) ? 2 : involves(MismatchException.class) ? 1 : 0;
    }

    private boolean involves(Class<? extends Throwable> type) {
        return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
                .limit(MOST_CAUSES)
                .anyMatch(type::isInstance);
    }
}
