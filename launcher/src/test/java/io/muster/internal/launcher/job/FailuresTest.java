package io.muster.internal.launcher.job;

import static io.muster.internal.launcher.node.Event.NO_RANK;
import static org.assertj.core.api.Assertions.assertThat;

import io.muster.internal.launcher.hosts.Placement;
import io.muster.internal.launcher.node.Event.Broken;
import io.muster.internal.launcher.node.Event.Exited;
import org.junit.jupiter.api.Test;

class FailuresTest {
    private final Failures failures = new Failures(Placement.here(4), false);

    @Test
    void successesAreNoFailure() {
        failures.add(new Exited(0, 0, 1));
        assertThat(failures.verdict(false)).isEmpty();
    }

    @Test
    void followsCausesBackWhateverTheOrderOfExits() {
        failures.add(new Exited(0, 1, 1));
        assertThat(failures.verdict(true)).isEmpty();
        failures.add(new Exited(1, 1, 2));
        assertThat(failures.verdict(true)).isEmpty();
        failures.add(new Exited(2, 137, NO_RANK));
        assertThat(failures.verdict(true)).contains(new Broken("rank 2 was killed by SIGKILL (status 137)", 137));
    }

    @Test
    void aCauseWithNoFailureOfItsOwnIsNamedButTheJobStillFails() {
        failures.add(new Exited(0, 1, 3));
        assertThat(failures.verdict(false))
                .contains(new Broken("rank 3 left the job without exiting, so rank 0 exited with status 1", 1));
        failures.add(new Exited(3, 0, NO_RANK));
        assertThat(failures.verdict(true))
                .contains(new Broken("rank 3 left the job early with status 0, so rank 0 exited with status 1", 1));
    }

    @Test
    void ranksThatBlameEachOtherEndTheSearch() {
        failures.add(new Exited(0, 5, 1));
        failures.add(new Exited(1, 6, 0));
        assertThat(failures.verdict(true)).contains(new Broken("rank 1 exited with status 6", 6));
    }

    @Test
    void aJobThatKeepsGoingFailsOnlyByARankThatNobodyWentOnWithout() {
        Failures going = new Failures(Placement.here(3), true);
        going.add(new Exited(2, 137, NO_RANK));
        assertThat(going.verdict(false)).isPresent();
        going.add(new Exited(1, 0, NO_RANK, new int[] {2}, true, ""));
        assertThat(going.verdict(false)).isEmpty();
        going.add(new Exited(0, 5, NO_RANK, new int[] {2}, true, ""));
        assertThat(going.verdict(false)).contains(new Broken("rank 0 exited with status 5", 5));
    }
}
