package io.muster.internal.lab.report;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.muster.internal.lab.bench.BenchResults;
import io.muster.internal.lab.bench.Point;
import io.muster.internal.lab.bench.Ranking;
import io.muster.internal.lab.bench.Score;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Results as one web page that needs no other file. */
public final class Page {
    private static final String UPLOT_PROPERTIES = "/META-INF/maven/org.webjars.npm/uplot/pom.properties";

    private final StringBuilder html = new StringBuilder();

    private Page() {}

    public static String of(BenchResults results) throws IOException {
        return new Page().render(results);
    }

    private String render(BenchResults results) throws IOException {
        String uplot = "/META-INF/resources/webjars/uplot/" + uplotVersion() + "/";

        String title = "muster bench";
        html.append("<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n")
                .append("<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n");
        element("title", title);
        html.append("<style>" + resource(uplot + "dist/uPlot.min.css") + resource("page.css") + "</style>\n");
        element("h1", title);
        element(
                "p",
                results.machine().cpu() + ", " + results.setup().buffers() + " buffers, method "
                        + results.setup().method() + ". Median time of one iteration; lower is better.");
        results.series()
                .forEach((series, rankings) ->
                        section(series, rankings, results.setup().hasOverlap()));
        if (!results.skipped().isEmpty()) {
            element("h2", "Not run");
            Figures.skipped(results.skipped()).forEach(line -> element("p", line));
        }
        element("h2", "Circumstances");
        table(
                "facts",
                Figures.circumstances(results).entrySet().stream()
                        .map(fact -> List.of(fact.getKey(), fact.getValue()))
                        .toList());
        html.append("<script>/*\n" + resource(uplot + "LICENSE") + "*/\n" + resource(uplot + "dist/uPlot.iife.min.js"))
                .append("</script>\n<script>" + resource("page.js") + "</script>\n</html>\n");
        return html.toString();
    }

    private void section(Point.Series series, List<Ranking> rankings, boolean overlap) {
        Winners verdict = new Winners(rankings);
        element("h2", series.toString());
        html.append("<p class=\"verdict\">" + escape(verdict.sentence()) + "</p>\n");
        if (rankings.size() > 1) {
            html.append("<figure data-plot=\"" + escape(plot(rankings, verdict)) + "\"></figure>\n");
        }
        if (rankings.stream().map(Ranking::cores).distinct().count() > 1) {
            element(
                    "p",
                    "The cores were placed differently at different sizes, so the lines may have steps."
                            + " Times at one size compare fairly, unless it is marked as mixed.");
        }
        table("winners", winners(rankings));
        html.append("<details><summary>All figures</summary>\n");
        table("figures", Formats.rows(rankings, overlap));
        html.append("</details>\n");
    }

    private static List<List<String>> winners(List<Ranking> rankings) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("bytes", "cores", "winner", "median", "runner-up", "x best"));
        for (Ranking each : rankings) {
            Optional<Score> second = each.scores().stream().skip(1).findFirst();
            rows.add(List.of(
                    Point.size(each.point().bytes()),
                    each.cores().toString(),
                    Formats.name(each.fastest()),
                    Figures.time(each.fastest().medianNanos()),
                    second.map(Formats::name).orElse("-"),
                    Figures.digits(second.map(each::slowdown).orElse(0.0), "")));
        }
        return rows;
    }

    /** What page.js draws. A time of 0 is a gap in its line. */
    private static String plot(List<Ranking> rankings, Winners verdict) {
        List<Map<String, Object>> lines = rankings.stream()
                .flatMap(each -> each.scores().stream().map(Score::contender))
                .distinct()
                .map(name -> Map.<String, Object>of(
                        "name",
                        name,
                        "nanos",
                        rankings.stream()
                                .map(each -> each.scoreOf(name)
                                        .map(Score::medianNanos)
                                        .orElse(0.0))
                                .toList()))
                .toList();
        return new ObjectMapper()
                .valueToTree(new TreeMap<>(Map.of(
                        "sizes",
                                rankings.stream()
                                        .map(each -> each.point().bytes())
                                        .toList(),
                        "lines", lines.stream().map(TreeMap::new).toList(),
                        "floor", rankings.stream().map(Ranking::floorNanos).toList(),
                        "leaders",
                                Stream.concat(
                                                verdict.crossovers().stream()
                                                        .limit(1)
                                                        .map(Winners.Crossover::from),
                                                verdict.crossovers().stream().map(Winners.Crossover::to))
                                        .toList(),
                        "crossovers",
                                verdict.crossovers().stream()
                                        .map(Winners.Crossover::bytes)
                                        .toList())))
                .toString();
    }

    private void table(String kind, List<List<String>> rows) {
        html.append("<table class=\"" + kind + "\">\n");
        for (List<String> row : rows) {
            html.append(row.stream().map(Page::escape).collect(Collectors.joining("<td>", "<tr><td>", "\n")));
        }
        html.append("</table>\n");
    }

    private void element(String tag, String text) {
        html.append("<" + tag + ">" + escape(text) + "</" + tag + ">\n");
    }

    private static String escape(String text) {
        return text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;");
    }

    private static String uplotVersion() throws IOException {
        Properties properties = new Properties();
        properties.load(new StringReader(resource(UPLOT_PROPERTIES)));
        return Objects.requireNonNull(properties.getProperty("version"));
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = Page.class.getResourceAsStream(name)) {
            if (in == null) {
                throw new IOException(name + " is not on Muster's class path");
            }
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
