package io.muster.internal.launcher.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlacementTest {
    private static List<String> place(String hosts, int ranks) throws IOException {
        return Placement.on(HostList.parse(hosts), ranks).stream()
                .map(Placement::describe)
                .toList();
    }

    @Test
    void fillsSlotsInOrderAndLeavesSpareHostsOut() throws IOException {
        assertThat(place("a:2,b:2,c:2", 3)).containsExactly("a: ranks 0-1 (ssh)", "b: rank 2 (ssh)");
    }

    @Test
    void goesRoundAgainAndKeepsTheRanksOfAHostTogether() throws IOException {
        assertThat(place("a:2,b", 7)).containsExactly("a: ranks 0-4 (ssh)", "b: ranks 5-6 (ssh)");
    }

    @Test
    void allNamesOfThisMachineAreOneHostThatNeedsNoSsh() throws IOException {
        String own = Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
        assertThat(place("LocalHost,a,127.0.0.1,::1,me@localhost", 5))
                .containsExactly("LocalHost: ranks 0-2 (local)", "a: rank 3 (ssh)", "me@localhost: rank 4 (ssh)");
        assertThat(LocalAddresses.isThisMachine(own)).isTrue();
    }

    @Test
    void refusesMoreRanksThanAHostCanRun() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> place("a,b", Integer.MAX_VALUE))
                .withMessageContaining("1 to 512");
    }

    @Test
    void theRendezvousIsOnePortAtEachAddress() throws IOException {
        List<String> candidates = List.of(LocalAddresses.rendezvous("localhost").split(","));
        assertThat(candidates).allMatch(candidate -> candidate.matches("([\\d.]+|\\[[\\da-f:]+]):\\d+"));
        assertThat(candidates.stream().map(c -> c.substring(c.lastIndexOf(':'))).distinct())
                .hasSize(1);
    }

    @Test
    void aHostNeverGetsMoreThanItsMaximum() throws IOException {
        assertThat(place("a slots=2 max_slots=3,b", 8)).containsExactly("a: ranks 0-2 (ssh)", "b: ranks 3-7 (ssh)");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> place("a slots=2 max_slots=4", 5))
                .withMessageContaining("5 ranks: the hosts' max_slots allow 4");
    }
}
