package io.muster.tests.selection;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import io.muster.internal.algorithms.Catalogue;
import io.muster.internal.algorithms.Entry;
import io.muster.internal.lab.catalogue.Listing;
import io.muster.spi.Collective;
import io.muster.tests.support.Command;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class AlgorithmsCommandTest {
    @Test
    void listsEveryCollectiveAsCsv() {
        List<String> lines = Command.muster("algorithms", "--format", "csv")
                .run()
                .assertSuccess()
                .lines();
        assertThat(lines.get(0)).startsWith("collective,name,");
        assertThat(lines)
                .map(line -> line.replaceFirst("^(\\w+,\\w+),.*", "$1"))
                .doesNotHaveDuplicates()
                .contains("alltoall,default", "bcast,release_gather", "alltoallv,bruck2phase", "exscan,automatic");
    }

    @Test
    void anUnknownCollectiveIsAWrongCall() {
        assertThat(Command.muster("algorithms", "broadcast")
                        .run()
                        .assertStatus(2)
                        .err())
                .contains("'broadcast'", "bcast");
    }

    @Test
    void theTableAndTheJsonHaveEveryName() throws IOException {
        Catalogue catalogue = Calls.selection().catalogue();
        Listing listing = new Listing(catalogue, List.of(Collective.ALLTOALL));
        List<String> names = new ArrayList<>();
        try (JsonParser json = new JsonFactory().createParser(listing.json())) {
            while (json.nextValue() != null) {
                if ("name".equals(json.currentName())) {
                    names.add(json.getText());
                }
            }
        }
        assertThat(names)
                .isEqualTo(catalogue.entries(Collective.ALLTOALL).stream()
                        .map(Entry::name)
                        .toList());
        assertThat(listing.table().lines().skip(1).map(line -> line.strip().split(" ")[0]))
                .isEqualTo(names);
        assertThat(listing.table()).containsPattern("\n  pair .* Needs pow2\\.").contains("Takes radix=2.");
    }

    @Test
    void theHelpOfRunListsTheSettings() {
        assertThat(Command.muster("run", "--help").run().assertSuccess().out())
                .contains("COLLECTIVE.algorithm", "release-gather.threshold", "Default: tuned.");
    }
}
