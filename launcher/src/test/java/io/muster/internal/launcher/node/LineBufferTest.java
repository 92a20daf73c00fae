package io.muster.internal.launcher.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.muster.internal.launcher.rank.ExitReport;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LineBufferTest {
    private static final String REPORT = new String(ExitReport.encode(12), UTF_8);

    private final List<String> passed = new ArrayList<>();
    private final List<Integer> causes = new ArrayList<>();

    private void feed(String text, int chunk, int longestLine) {
        LineBuffer buffer = new LineBuffer(longestLine, bytes -> passed.add(new String(bytes, UTF_8)), causes::add);
        byte[] bytes = text.getBytes(UTF_8);
        for (int at = 0; at < bytes.length; at += chunk) {
            buffer.append(Arrays.copyOfRange(bytes, at, at + chunk), Math.min(chunk, bytes.length - at));
        }
        buffer.flush();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 7, 1000})
    void passesWholeLinesAndTakesAReportOutOfTheMiddleOfOne(int chunk) {
        feed("żółć\n\nhalf" + REPORT + " line\r\nlast", chunk, 100);
        assertThat(String.join("", passed)).isEqualTo("żółć\n\nhalf line\r\nlast");
        assertThat(passed.subList(0, passed.size() - 1)).allMatch(piece -> piece.endsWith("\n"));
        assertThat(causes).containsExactly(12);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 7, 64})
    void passesAHugeLineInPiecesWithoutCuttingAReport(int chunk) {
        feed("x".repeat(1000) + REPORT, chunk, 10);
        assertThat(String.join("", passed)).isEqualTo("x".repeat(1000));
        assertThat(passed).allMatch(piece -> piece.length() <= 10 + ExitReport.LENGTH + chunk);
        assertThat(causes).containsExactly(12);
    }
}
