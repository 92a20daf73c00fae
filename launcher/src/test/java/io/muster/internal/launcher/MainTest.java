package io.muster.internal.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MainTest extends CommandFixture {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    ''                                | Usage: muster
                    walk                              | 'walk'
                    run Main                          | how many ranks
                    run -n 0 Main                     | at least 1
                    run -n two Main                   | 'two'
                    run -n 600 Main                   | 1 to 512
                    run -n 2                          | name a program
                    run -n 2 --tag-ouput Main         | --tag-output
                    run -n 2 --bind board Main        | numa or socket, not 'board'
                    run -n 2 --set timeout Main       | NAME=VALUE
                    run -n 2 --set timeot=1s Main     | no setting 'timeot'
                    run -n 2 --set timeout=soon Main  | soon
                    run -n 2 -Dmuster.timeot=1s Main  | no setting 'timeot'
                    run --hosts a --hostfile b Main   | not both
                    run --hosts=-v Main               | '-v' is not a host
                    """)
    void aWrongCallIsExplainedAndHasStatusTwo(String line, String message) {
        assertThat(muster(line)).isEqualTo(2);
        assertThat(err.toString()).startsWith("muster: ").contains(message).doesNotContain("\tat ");
        assertThat(out.toString()).isEmpty();
    }

    @Test
    void helpGoesToStdout() {
        assertThat(muster("--help")).isZero();
        assertThat(muster("run --help")).isZero();
        assertThat(out.toString()).contains("Run a program as several ranks", "--hostfile");
    }

    @Test
    void aDryRunPrintsThePlacement() {
        assertThat(muster("run --hosts localhost:2,b --dry-run Main --help")).isZero();
        assertThat(out.toString().lines()).containsExactly("localhost: ranks 0-1 (local)", "b: rank 2 (ssh)");
    }
}
