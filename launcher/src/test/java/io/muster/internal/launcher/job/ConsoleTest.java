package io.muster.internal.launcher.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.muster.internal.launcher.node.Event;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class ConsoleTest {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();

    private static Event.Lines stdout(int rank, String text) {
        return new Event.Lines(rank, false, text.getBytes(UTF_8));
    }

    @Test
    void aLoneWriterIsCopiedExactly() throws IOException {
        Console console = new Console(out, err, false);
        console.write(stdout(0, "a\r\nb"));
        console.write(stdout(0, "c"));
        assertThat(out.toString(UTF_8)).isEqualTo("a\r\nbc");
    }

    @Test
    void eachLineGetsOneTagAndNoneRunsIntoAnother() throws IOException {
        Console console = new Console(out, err, true);
        console.write(stdout(0, "a\n\nb"));
        console.write(stdout(0, "c\nd"));
        console.write(stdout(11, "e"));
        console.write(new Event.Lines(Event.NO_RANK, true, "muster: note\n".getBytes(UTF_8)));
        assertThat(out.toString(UTF_8)).isEqualTo("[0] a\n[0] \n[0] bc\n[0] d\n[11] e\n");
        assertThat(err.toString(UTF_8)).isEqualTo("muster: note\n");
    }

    @Test
    void aRedrawnLineKeepsItsTagAndIsEndedOnce() throws IOException {
        Console console = new Console(out, err, true);
        console.write(stdout(0, "1%\r2%\r"));
        console.write(stdout(0, "3%\r"));
        console.write(stdout(1, "other\r\n"));
        console.write(stdout(0, "\nnext\n"));
        assertThat(out.toString(UTF_8)).isEqualTo("[0] 1%\r[0] 2%\r[0] 3%\r\n[1] other\r\n[0] next\n");
    }
}
