package io.muster.internal.launcher.hosts;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HostListTest {
    private static final List<Host> TWO_HOSTS = List.of(new Host("a.example", 2), new Host("b", 1));

    @TempDir
    Path directory;

    private List<Host> read(String text, Charset encoding) throws IOException {
        return HostList.read(Files.write(directory.resolve("hosts"), text.getBytes(encoding)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a.example:2\nb\n",
                "a.example slots=2\nb slots=1",
                "a.example\nb\nA.Example\n",
                "a.example:2,b",
                "a.example : 2; b;\n",
                "\ta.example\tSLOTS = 2  \n\n\nb:1\n",
                "# a comment, with: marks\na.example:2 # another\nb#c\n",
                "\ufeffa.example:2\r\nb\r\n",
                "a.example:2\rb\r",
                "a.example\u00a0slots=2\nb\u200b\n"
            })
    void allSpellingsReadAlike(String text) throws IOException {
        assertThat(read(text, UTF_8)).isEqualTo(TWO_HOSTS);
    }

    @Test
    void otherEncodingsReadAlike() throws IOException {
        for (Charset encoding : List.of(UTF_16LE, UTF_16BE)) {
            assertThat(read("\ufeffa.example:2\r\nb", encoding)).isEqualTo(TWO_HOSTS);
            assertThat(read("a.example:2\r\nb", encoding)).isEqualTo(TWO_HOSTS);
        }
        assertThat(read("# café\na.example:2\nb", ISO_8859_1)).isEqualTo(TWO_HOSTS);
    }

    @Test
    void readsAddressesAndUsers() {
        assertThat(HostList.parse("2001:db8::2,[2001:DB8::2]:3,fe80::1%ib0 slots=2,203.0.113.7:4,me@[::1]:2,me@b"))
                .containsExactly(
                        new Host("2001:db8::2", 4),
                        new Host("fe80::1%ib0", 2),
                        new Host("203.0.113.7", 4),
                        new Host("me@::1", 2),
                        new Host("me@b", 1));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-v",
                "-l@b",
                "me@-v",
                "[-v]",
                "b c",
                "b 4",
                "b,4",
                "b:",
                "b:0",
                "b:-1",
                "b:two",
                "b:2.5",
                "b:4097",
                "b:99999999999",
                "a:4096",
                "b:2 slots=2",
                "b slots=5 max_slots=4",
                "b max_slots=4 max_slots=4",
                "node[4-1]",
                "node[1-]",
                "node[a-c]",
                "node[1-3",
                "node[0-999999999]",
                "r[1-100]n[1-100]",
                "b:2:3",
                "203.0.113.256",
                "$HOME"
            })
    void anErrorGivesTheLine(String entry) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read("a\r\n\r\n" + entry + "\r\n", UTF_8))
                .withMessageStartingWith(directory.resolve("hosts") + ":3: ");
    }

    @Test
    void refusesFilesThatAreEmptyMissingOrHuge() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read("# none\n", UTF_8))
                .withMessageContaining("names no host");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> HostList.read(directory.resolve("absent")))
                .withMessageContaining("no such file");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read("a" + "\n".repeat(1 << 20), UTF_8))
                .withMessageContaining("limit of 1 MiB");
    }

    @Test
    void anyTextIsRefusedOrGivesHostsThatReadBackTheSame() {
        String[] pieces = {
            "a",
            "node",
            "1",
            "0",
            "4096",
            ":",
            "::",
            "[",
            "]",
            "@",
            "-",
            ".",
            " ",
            "slots=",
            "=",
            "\n",
            "\r",
            ",",
            "#",
            "%",
            "fe80",
            "\0",
            "\ufeff",
            "é",
            "'",
            "$",
            "203.0.113.",
            "\t"
        };
        Random random = new Random(20_240_607);
        int accepted = 0;
        for (int round = 0; round < 30_000; round++) {
            String text = random.ints(1 + random.nextInt(7), 0, pieces.length)
                    .mapToObj(i -> pieces[i])
                    .collect(Collectors.joining());
            List<Host> hosts;
            try {
                hosts = HostList.parse(text);
            } catch (IllegalArgumentException e) {
                assertThat(e.getMessage()).as(text).startsWith("--hosts").doesNotContain("\0");
                continue;
            }
            accepted++;
            StringBuilder written = new StringBuilder();
            for (Host host : hosts) {
                assertThat(host.destination()).as(text).matches("(\\w[\\w.-]*@)?[\\w:][\\w.:%-]*");
                assertThat(host.slots()).as(text).isBetween(1, Host.MAX_RANKS);
                written.append(host.destination() + " slots=" + host.slots() + "\n");
            }
            assertThat(HostList.parse(written.toString())).as(text).isEqualTo(hosts);
        }
        assertThat(accepted).isGreaterThan(1000);
    }

    @Test
    void expandsRangesAsSlurmDoes() {
        assertThat(HostList.parse("node[01-03]:2"))
                .containsExactly(new Host("node01", 2), new Host("node02", 2), new Host("node03", 2));
        assertThat(HostList.parse("a,me@r[1-2]n[9-10,007].ib,203.0.113.[8,9],[::1]:2"))
                .extracting(Host::destination)
                .containsExactly(
                        "a",
                        "me@r1n9.ib",
                        "me@r1n10.ib",
                        "me@r1n007.ib",
                        "me@r2n9.ib",
                        "me@r2n10.ib",
                        "me@r2n007.ib",
                        "203.0.113.8",
                        "203.0.113.9",
                        "::1");
        assertThat(HostList.parse("n[1-8192]")).hasSize(8192);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> HostList.parse("n[1-8192],m[1-2]"))
                .withMessageContaining("limit of 8192 hosts");
    }

    @Test
    void readsAMaximumInOpenMpisSpellings() {
        assertThat(HostList.parse("a slots=2 max_slots=4,b MAX-SLOTS = 3 slots=1,c max_slots=2,d:2 slots_max=2"))
                .containsExactly(new Host("a", 2, 4), new Host("b", 1, 3), new Host("c", 2, 2), new Host("d", 2, 2));
    }
}
