package io.muster.internal.lab.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MatrixCsvTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "0,4096\n16,8\n",
                "0;4096\r\n\r\n16;8;\r\n;;\r\n",
                "0\t4K\n16\t8",
                "  0   4096\n 16      8\n",
                "sep=;\n0;4096,00\n16;8",
                "\"0\", \"4096.0\"\n1.6E+01, 8",
                "Traffic of 3 May\n\n# bytes\nfrom,rank 0,rank 1\nrank 0,0,4096\nrank 1,16,8\n",
                ",0,1\n0,0,4096\n1,16,8\n",
                "0,1\n0,4096\n16,8\n",
                ",0,4096\n,16,8\n",
                "a,b,from,note\n0,4096,a,first\n16,8,b,second\n"
            })
    void readsTheSameMatrixHoweverItIsSaved(String text) {
        assertThat(MatrixCsv.parse(text, "m.csv").bytes()).isDeepEqualTo(new long[][] {{0, 4096}, {16, 8}});
    }

    @Test
    void aFirstRowThatCountsUpIsDataInASquare() {
        assertThat(MatrixCsv.parse("0,1\n2,3", "m.csv").bytes()).isDeepEqualTo(new long[][] {{0, 1}, {2, 3}});
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"8,8\n8\n", "8,8\n8,-8\n", "8,8\n8,x\n", "8;8\n8;1.024\n", "8,8\n8,\"1,000\"\n", "8,8\n8,1.5"})
    void namesTheRowAndColumnOfAMistake(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> MatrixCsv.parse(text, "m.csv"))
                .withMessageStartingWith("m.csv, row 2, column 2: ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a,b\n", "8,8,8\n8,8,8\n", "8,8\n8,8\n16,16\n", "to,a,b\nb,1,2\na,3,4\n", "8,\"8\n8,8"})
    void refusesWhatIsNoSquareInOneOrder(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> MatrixCsv.parse(text, "m.csv"))
                .withMessageStartingWith("m.csv");
    }

    @Test
    void roundsBlocksUpToWords() {
        assertThat(MatrixCsv.parse("0,1\n8,9", "m.csv").words(2, 0)).isDeepEqualTo(new long[][] {{0, 1}, {1, 2}});
    }
}
