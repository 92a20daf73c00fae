package io.muster.internal.lab.report;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.muster.internal.lab.bench.BenchResults;
import io.muster.internal.lab.bench.Benchmark;
import io.muster.internal.lab.bench.Ranking;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;

/** Results as one web page that needs no other file. */
public final class Page {
    private static final List<String> SCRIPTS = List.of("svg.js", "times.js", "map.js", "page.js");
    private static final String HEAD = """
            <!DOCTYPE html>
            <html lang="en">
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <meta http-equiv="Content-Security-Policy"
                content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
            """;

    private final ObjectMapper json = new ObjectMapper();
    private final StringBuilder html = new StringBuilder(HEAD);
    private final BenchResults results;

    private Page(BenchResults results) {
        this.results = results;
    }

    public static String of(BenchResults results) throws IOException {
        return new Page(results).render();
    }

    private String render() throws IOException {
        element("title", "muster bench");
        html.append("<style>\n" + resource("page.css") + "</style>\n");
        introduction();
        Ranking.grouped(results.rankings(), each -> each.point().benchmark()).forEach(this::section);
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
        html.append("<script>\n\"use strict\";\n");
        for (String script : SCRIPTS) {
            html.append(resource(script));
        }
        return html.append("</script>\n</html>\n").toString();
    }

    private void introduction() {
        BenchResults.Setup setup = results.setup();
        element("h1", "muster bench");
        element("p", results.machine().cpu() + ", " + setup.buffers() + " buffers, method " + setup.method() + ".");
        Figures.warnings(results).forEach(warning -> paragraph("warning", warning));
        if (!setup.commands().isEmpty()) {
            element("p", "To repeat this run:");
            setup.commands().forEach(this::command);
        }
        html.append("<noscript>The plots need JavaScript. The tables have the same figures.</noscript>\n");
    }

    /** Each word is a span, or the browser would break lines within options, at their hyphens. */
    private void command(String command) {
        html.append("<pre><span>" + escape(command).replace(" ", "</span> <span>") + "</span></pre>\n");
    }

    private void section(Benchmark benchmark, List<Ranking> rankings) {
        Plots plots = new Plots(rankings);
        element("h2", benchmark.toString());
        plots.winnerMap().ifPresent(map -> figure("map", map));
        boolean overRanks = rankings.size() > 1
                && rankings.stream()
                                .map(each -> each.point().bytes())
                                .distinct()
                                .count()
                        == 1;
        if (overRanks) {
            figure("times", plots.overRanks());
        }
        Ranking.grouped(rankings, each -> each.point().series()).forEach((series, ofSeries) -> {
            element("h3", series.toString());
            paragraph("verdict", new Winners(ofSeries).sentence());
            if (!overRanks) {
                figure("times", plots.overSizes(ofSeries));
            }
            if (ofSeries.stream().map(Ranking::cores).distinct().count() > 1) {
                element(
                        "p",
                        "The cores were placed differently at different sizes, so the lines may have steps."
                                + " Times at one size compare fairly, unless it is marked as mixed.");
            }
            html.append("<details><summary>All figures</summary>\n");
            table("figures", Formats.rows(ofSeries, results.setup().hasOverlap()));
            html.append("</details>\n");
        });
    }

    private void figure(String kind, Record plot) {
        String data = json.valueToTree(plot).toString();
        html.append("<figure class=\"" + kind + "\" data-plot=\"" + escape(data) + "\"></figure>\n");
    }

    private void table(String kind, List<List<String>> rows) {
        html.append("<div class=\"table\"><table class=\"" + kind + "\">\n");
        for (List<String> row : rows) {
            html.append(row.stream().map(Page::escape).collect(Collectors.joining("<td>", "<tr><td>", "\n")));
        }
        html.append("</table></div>\n");
    }

    private void paragraph(String kind, String text) {
        html.append("<p class=\"" + kind + "\">" + escape(text) + "</p>\n");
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

    private static String resource(String name) throws IOException {
        try (InputStream in = Page.class.getResourceAsStream(name)) {
            if (in == null) {
                throw new IOException(name + " is not on Muster's class path");
            }
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
