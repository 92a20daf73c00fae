package io.muster.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.tests.support.Command;
import io.muster.tests.support.Running;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a join makes of other launchers' variables. */
class EnvironmentsTest {
    @Test
    void plainPmiVariablesJoin() {
        try (Running first = member("PMI_RANK", 0).env("PMI_SIZE", 2).start();
                Running second = member("PMI_RANK", 1).env("PMI_SIZE", 2).start()) {
            assertThat(List.of(
                            first.await().assertSuccess().out().strip(),
                            second.await().assertSuccess().out().strip()))
                    .containsExactlyInAnyOrderElementsOf(Member.reportsOn("aa"));
        }
    }

    /** Each container starts another rank of a job of two, so they form a group only if they mix. */
    @Tag("system")
    @ParameterizedTest
    @ValueSource(strings = {"--pid", "--net"})
    void torchrunJobsInTwoContainersNeverMix(String namespace) {
        try (Running first = inContainer(namespace, 0).start();
                Running second = inContainer(namespace, 1).start()) {
            for (Running lone : List.of(first, second)) {
                assertThat(lone.await().out()).contains("did not form");
            }
        }
    }

    private static Command inContainer(String namespace, int rank) {
        return member("RANK", rank)
                .env("TORCHELASTIC_RUN_ID", "none")
                .env("MASTER_PORT", 29_500)
                .env("WORLD_SIZE", 2)
                .env("LOCAL_WORLD_SIZE", 2)
                .env("MUSTER_JOIN_TIMEOUT", "4s")
                .under("unshare", namespace, "--fork", "--kill-child", "--mount-proc");
    }

    private static Command member(String variable, int rank) {
        return Command.java(Member.class).env(variable, rank);
    }
}
