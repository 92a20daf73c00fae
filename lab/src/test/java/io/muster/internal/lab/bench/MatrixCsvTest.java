package io.muster.internal.lab.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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
                ",a,b\n101,0,4096\n102,16,8\n",
                "a,b,from,note\n0,4096,a,first\n16,8,b,second\n"
            })
    void readsTheSameMatrixHoweverItIsSaved(String text) {
        assertThat(MatrixCsv.parse(text, "m.csv").bytes()).isDeepEqualTo(new long[][] {{0, 4096}, {16, 8}});
    }

    @ParameterizedTest
    @CsvSource({
        "10.0.0.1, 10.0.0.2",
        "10.0.0.1, 10.0.0.1",
        "10.0.0.1:7000, 10.0.0.1:7001",
        "192.168.1.0/24, 192.168.2.0/24",
        "10-0-0-1.pod, 10-0-0-2.pod",
        "2001:db8::1, ::1",
        "[fe80::1%eth0]:80, [fe80::2%eth0]:80",
        "node1:7000, 10.0.0.2",
        "3com, 01-node"
    })
    void readsAddressesAsNamesOfRowsOrColumnsOrBoth(String first, String second) {
        assertReadsNames(first, second);
        assertReads("<1>,0,4096\n<2>,16,8", first, second);
        assertReads("<1>,<2>\n0,4096\n16,8", first, second);
    }

    @ParameterizedTest
    @CsvSource({"1e5, 2e5", "007, 008", "101, 7", "1, 2", "4K, 8K", "1.1, 1.2", "head, 007", "4e1f, 9b2c"})
    void readsNamesThatLookLikeSizesWhereRowsAndColumnsHaveThem(String first, String second) {
        assertReadsNames(first, second);
    }

    private static void assertReadsNames(String first, String second) {
        for (String corner : List.of("", ",", "from/to,", "Traffic of 3 May\n,")) {
            for (String separator : List.of(",", ";", "\t")) {
                assertReads((corner + "<1>,<2>\n<1>,0,4096\n<2>,16,8").replace(",", separator), first, second);
            }
        }
        assertReads("     <1> <2>\n<1>  0 4096\n<2> 16    8", first, second);
        assertReads(",,<1>,<2>\n,<1>,0,4096\n,<2>,16,8", first, second);
    }

    private static void assertReads(String layout, String first, String second) {
        String text = layout.replace("<1>", first).replace("<2>", second);
        assertThat(MatrixCsv.parse(text, "m.csv").bytes()).as(text).isDeepEqualTo(new long[][] {{0, 4096}, {16, 8}});
    }

    @Test
    void theFirstRowOfASymmetricMatrixIsData() {
        assertThat(MatrixCsv.parse("0,5,7\n5,0,3\n7,3,0", "m.csv").bytes())
                .isDeepEqualTo(new long[][] {{0, 5, 7}, {5, 0, 3}, {7, 3, 0}});
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                ",10.0.0.1,10.0.0.2\n10.0.0.2,1,2\n10.0.0.1,3,4",
                "007,008\n008,1,2\n007,3,4",
                ",::1,::1,::2\n::1,1,2,3\n::2,1,2,3\n::1,1,2,3"
            })
    void refusesRowsInAnotherOrderThanTheColumns(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> MatrixCsv.parse(text, "m.csv"))
                .withMessageContaining("Put rows and columns in the same order");
    }

    @ParameterizedTest
    @ValueSource(strings = {"007,0,8\n008,8,0", "007,008\n0,8\n8,0", ",a,b\n101,1,2\n102,3,4\n103,5,6"})
    void neverTakesANameForASize(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> MatrixCsv.parse(text, "m.csv"))
                .withMessageContaining("both in the first row and in the first column");
    }

    @Test
    void saysThatNamesDifferBesideAnEmptyCorner() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> MatrixCsv.parse(",007,008\n7,0,8\n8,8,0", "m.csv"))
                .withMessageStartingWith("m.csv, row 1, column 1: the corner is empty");
    }

    @Test
    void aFirstRowThatCountsUpIsDataInASquare() {
        assertThat(MatrixCsv.parse("0,1\n2,3", "m.csv").bytes()).isDeepEqualTo(new long[][] {{0, 1}, {2, 3}});
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "8,8\n8\n",
                "8,8\n8,-8\n",
                "8,8\n8,x\n",
                "8;8\n8;1.024\n",
                "8,8\n8,\"1,000\"\n",
                "8,8\n8,1.5",
                "8,8\n8,10.0.0.1"
            })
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
