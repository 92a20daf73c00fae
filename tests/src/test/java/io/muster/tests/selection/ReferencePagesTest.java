package io.muster.tests.selection;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.internal.algorithms.Catalogue;
import io.muster.internal.algorithms.Entry;
import io.muster.internal.algorithms.Family;
import io.muster.internal.select.Flag;
import io.muster.internal.select.Quantity;
import io.muster.internal.select.Rule;
import io.muster.internal.select.Selection;
import io.muster.internal.select.Selector;
import io.muster.internal.settings.Settings;
import io.muster.spi.Collective;
import io.muster.tests.support.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps the pages that are generated from declarations current; with {@code -Dregenerate}, writes them. */
class ReferencePagesTest {
    private static final String REGENERATE = "mvn -q -Dquick -pl tests -am test -Dtest=ReferencePagesTest"
            + " -Dsurefire.failIfNoSpecifiedTests=false -Dregenerate";

    @Test
    void theAlgorithmsPageIsCurrent() throws IOException {
        Catalogue catalogue = new Selection(Settings.of(Map.of()), Catalogue.of(List.of())).catalogue();
        StringBuilder page = new StringBuilder("""
                # Algorithms

                Force any name with `--set COLLECTIVE.algorithm=NAME`, in any letter case, and give parameters as in
                `bruck:radix=4` or [`release_gather:tree=knomial:radix=4`](trees.md). `muster algorithms` prints the
                same list, and `muster explain` an algorithm's steps.
                [Selection](selection.md) tells how one is picked when none is forced. The words under "needs" and in
                the rules are [conditions](#conditions).
                """);
        for (Collective collective : Collective.values()) {
            page.append("\n## " + collective + "\n\n" + header("name", "what it does", "parameter", "needs"));
            List<Entry> entries = catalogue.entries(collective);
            entries.stream()
                    .filter(entry -> entry.aliasOf().isEmpty())
                    .forEach(entry -> page.append(row(
                            code(spellings(entry, entries)),
                            entry.description(),
                            code(entry.parameters()),
                            code(entry.restrictions()))));
            page.append("\nThe `tuned` rules, in order:\n\n" + header("when", "use"));
            for (Rule rule : Selector.TUNED.rules(collective)) {
                page.append(row(rule.when().isEmpty() ? "always" : code(rule.when()), code(List.of(rule.use()))));
            }
        }
        page.append("\n## Conditions\n\n" + header("flag", "holds when"));
        Stream.of(Flag.values()).forEach(flag -> page.append(row(code(List.of(flag)), flag.meaning())));
        page.append("\n" + header("quantity", "is"));
        Stream.of(Quantity.values()).forEach(size -> page.append(row(code(List.of(size)), size.meaning())));
        assertCurrent("algorithms.md", page);
    }

    @Test
    void theReadmeGivesTheTrueCounts() throws IOException {
        List<Entry> own = Stream.of(Collective.values())
                .flatMap(collective -> Catalogue.of(List.of()).entries(collective).stream())
                .filter(entry -> entry.family() != Family.SELECTOR)
                .toList();
        long aliases = own.stream().filter(entry -> entry.aliasOf().isPresent()).count();
        assertThat(Files.readString(Command.projectRoot().resolve("README.md")))
                .contains("MPI's " + Collective.values().length + " collectives")
                .contains("%d algorithms over those collectives, with %d aliases and %d selectors"
                        .formatted(own.size() - aliases, aliases, Selector.values().length));
    }

    private static List<String> spellings(Entry original, List<Entry> entries) {
        return entries.stream()
                .filter(entry -> entry.aliasOf().orElse(entry.name()).equals(original.name()))
                .map(Entry::name)
                .toList();
    }

    @Test
    void theSettingsPageIsCurrent() throws IOException {
        StringBuilder page = new StringBuilder("""
                # Settings

                A setting has one name and several spellings. The first of these that is given wins:

                | where | example |
                |---|---|
                | the group builder | `Muster.group("job").set("num-cliques", "2")` |
                | a system property, or the launcher | `-Dmuster.num-cliques=2`, `muster run --set num-cliques=2` |
                | the environment | `MUSTER_NUM_CLIQUES=2`, `MUSTER_BCAST_ALGORITHM=flattree` |

                A bad value, or a `muster.` property that is no setting, is an error when a rank joins. So are ranks
                that differ in a setting marked "same", or in what their rules files say. Sizes take K, M and G, as
                powers of 1,024.

                """);
        page.append(header("setting", "default", "ranks", "meaning"));
        page.append(row("`COLLECTIVE.algorithm`", "", "same", "Forces one of the [algorithms](algorithms.md)."));
        Settings.declared().stream()
                .filter(setting -> !setting.name().endsWith(".algorithm"))
                .forEach(setting -> page.append(row(
                        code(List.of(setting.name())),
                        setting.fallback().isEmpty() ? "" : code(List.of(setting.fallback())),
                        setting.agreed() ? "same" : "",
                        setting.meaning())));
        assertCurrent("settings.md", page);
    }

    private static String header(String... titles) {
        return row(titles) + "|" + "---|".repeat(titles.length) + "\n";
    }

    private static String row(String... cells) {
        return Stream.of(cells).map(cell -> cell.replace("|", "\\|")).collect(Collectors.joining(" | ", "| ", " |\n"));
    }

    private static String code(List<?> words) {
        return words.stream().map(word -> "`" + word + "`").collect(Collectors.joining(", "));
    }

    private static void assertCurrent(String name, CharSequence page) throws IOException {
        Path file = Command.projectRoot().resolve("docs").resolve(name);
        String text = "<!-- Generated by: " + REGENERATE + " -->\n" + page;
        if (Boolean.getBoolean("regenerate")) {
            Files.writeString(file, text);
        }
        assertThat(file)
                .as("docs/%s, which this brings up to date: %s", name, REGENERATE)
                .hasContent(text);
    }
}
