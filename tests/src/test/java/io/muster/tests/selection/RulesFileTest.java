package io.muster.tests.selection;

import static io.muster.tests.selection.Calls.chosen;
import static io.muster.tests.selection.Calls.facts;
import static io.muster.tests.selection.Calls.selection;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.muster.internal.plan.Facts;
import io.muster.internal.select.Rule;
import io.muster.internal.select.RulesWriter;
import io.muster.internal.select.Selection;
import io.muster.internal.select.Selector;
import io.muster.spi.Collective;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RulesFileTest {
    @TempDir
    Path directory;

    private static String versionOne() throws IOException {
        try (InputStream in = RulesFileTest.class.getResourceAsStream("rules-version-1.json")) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    private String setting(byte[] content) throws IOException {
        return "rules=" + Files.write(directory.resolve("rules.json"), content);
    }

    private Selection load(String text) throws IOException {
        return selection(setting(text.getBytes(UTF_8)));
    }

    @ParameterizedTest
    @CsvSource({
        "bcast ranks=16 bytes=4K, release_gather",
        "bcast ranks=16 bytes=5K, ompi_split_bintree",
        "allreduce op=MAX in_place, rdb",
        "allreduce bytes=257K, lr",
        "alltoall, bruck:radix=4"
    })
    void theFirstRuleThatHoldsWins(String call, String algorithm) throws IOException {
        assertThat(chosen(load(versionOne()), call)).isEqualTo(algorithm);
    }

    @Test
    void aRememberedChoiceEndsWhereARuleOnTheCallsNumberBegins() throws IOException {
        Selection selection = load(versionOne());
        Facts facts = facts("bcast ranks=3 bytes=5K");
        for (; facts.call <= 200; facts.call++) {
            assertThat(selection.choose(facts).name()).isEqualTo(facts.call > 100 ? "flattree" : "release_gather");
        }
        assertThat(selection.decide(facts).reason()).endsWith("rules.json, line 6: call>100 !pow2 -> flattree");
    }

    @Test
    void theFileLiesBetweenForcedAlgorithmsAndTheSelector() throws IOException {
        Selection selection =
                selection(setting(versionOne().getBytes(UTF_8)), "selector=mpich", "alltoall.algorithm=ring");
        assertThat(chosen(selection, "alltoall")).isEqualTo("ring");
        assertThat(chosen(selection, "allreduce bytes=1M")).isEqualTo("lr");
        assertThat(chosen(selection, "allreduce")).isEqualTo("mvapich2_two_level");
    }

    @Test
    void restrictionsHoldWhateverTheFileSays() throws IOException {
        Selection selection = load(versionOne());
        assertThat(chosen(selection, "bcast nodes=2")).isEqualTo("node_aware");
        assertThat(chosen(selection, "allreduce ordered bytes=1M no_board")).isEqualTo("rdb");
    }

    @Test
    void readsTheSameHoweverItWasSaved() throws IOException {
        String text = versionOne();
        String fingerprint = load(text).fingerprint();
        List<byte[]> variants = List.of(
                (Character.toString(0xFEFF) + text.replace("\n", "\r\n\r\n")).getBytes(UTF_8),
                text.getBytes(UTF_16),
                text.toUpperCase(Locale.ROOT).getBytes(UTF_8),
                ("// tuned by hand\n" + text.replace("\"lr\"}", "\"lr\",},").replace("<=", " <= ")).getBytes(UTF_8));
        for (byte[] variant : variants) {
            assertThat(selection(setting(variant)).fingerprint()).isEqualTo(fingerprint);
        }
        assertThat(load(text.replace("4K", "8K")).fingerprint()).isNotEqualTo(fingerprint);
        assertThat(selection().fingerprint()).isNotEqualTo(fingerprint);
    }

    @Test
    void whatIsWrittenCanBeRead() throws IOException {
        List<Rule> rules = Selector.OMPI.rules(Collective.REDUCE);
        Selection selection = load(RulesWriter.toJson(Map.of(Collective.REDUCE, rules)));
        assertThat(chosen(selection, "reduce bytes=68879")).isEqualTo("ompi_binary");
        assertThat(chosen(selection, "reduce bytes=68880")).isEqualTo("ompi_pipeline");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        "version": 1  | "version": 2          | line 2: the file has version 2, but this Muster reads version 1
        "version": 1, | ``                    | the file needs both "version": 1 and "rules"
        "bcast"       | "broadcast"           | line 4: there is no collective 'broadcast'. Use one of barrier, bcast
        bytes<=4K     | size<=4K              | line 5: the condition 'size<=4K' cannot be used: there is no quantity
        bytes<=4K     | bytes<=4.096          | line 5: the condition 'bytes<=4.096' cannot be used: expected a size
        bytes<=4K     | ranks>2 bytes<=4K     | line 5: the condition 'ranks>2 bytes<=4K' cannot be used
        bytes<=4K     | op=SUM                | line 5: the condition 'op=SUM' cannot be used: bcast has no op
        !pow2         | in_place              | line 6: the condition 'in_place' cannot be used: the ranks of one bcast
        "bcast"       | "alltoallv"           | line 5: the condition 'bytes<=4K' cannot be used: the ranks of one
        flattree      | flat_tree             | line 6: bcast has no algorithm 'flat_tree'. Choose from
        "flattree"},  | "flattree"}           | line 7: this is not valid JSON
        "use": "lr"   | "then": "lr"          | line 11: there is no key 'then'. Use one of when, use
        , "use": "lr" | ``                    | line 11: the rule names no algorithm
        "alltoall"    | "Bcast"               | line 13: "bcast" appears twice
        radix=4       | radix=1               | line 14: radix must be a whole number from 2
        """)
    void aMistakeIsReportedWithItsLine(String good, String bad, String message) throws IOException {
        String text = versionOne().replace(good, bad);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> load(text))
                .withMessageContainingAll("rules.json", message);
    }

    @Test
    void aFileThatIsCutShortIsRefusedWhereverItEnds() throws IOException {
        String text = versionOne().strip();
        for (int length = 0; length < text.length(); length += 7) {
            String part = text.substring(0, length);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> load(part))
                    .withMessageContaining("rules.json, line ");
        }
    }

    @Test
    void aMissingOrHugeFileIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> selection("rules=" + directory.resolve("none.json")))
                .withMessageContaining("none.json does not exist");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> load(versionOne() + " ".repeat(1 << 20)))
                .withMessageContaining("limit of 1 MiB");
    }
}
