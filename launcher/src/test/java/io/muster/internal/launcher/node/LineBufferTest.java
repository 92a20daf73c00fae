package io.muster.internal.launcher.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.muster.internal.launcher.rank.RankNotice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LineBufferTest {
    private static final RankNotice NOTICE = new RankNotice(RankNotice.Topic.CAUSE, 12);
    private static final String REPORT = new String(NOTICE.encode(), UTF_8);

    private final List<String> passed = new ArrayList<>();
    private final List<RankNotice> causes = new ArrayList<>();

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
        assertThat(passed.subList(0, passed.size() - 1))
                .allMatch(piece -> piece.endsWith("\n") || piece.endsWith("\r"));
        assertThat(causes).containsExactly(NOTICE);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 7, 64})
    void passesAHugeLineInPiecesWithoutCuttingAReport(int chunk) {
        feed("x".repeat(1000) + REPORT, chunk, 10);
        assertThat(String.join("", passed)).isEqualTo("x".repeat(1000));
        assertThat(passed).allMatch(piece -> piece.length() <= 10 + RankNotice.LENGTH + chunk);
        assertThat(causes).containsExactly(NOTICE);
    }

    @Test
    void passesALineThatRedrawsItselfAsItComes() {
        feed("\r10%\r20%" + REPORT + "\nlast", 4, 100);
        assertThat(passed).startsWith("\r10%", "\r20%");
        assertThat(String.join("", passed)).isEqualTo("\r10%\r20%\nlast");
        assertThat(causes).containsExactly(NOTICE);
    }
}
