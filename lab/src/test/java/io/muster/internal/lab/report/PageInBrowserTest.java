package io.muster.internal.lab.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.muster.internal.lab.bench.BenchResults;
import io.muster.internal.lab.bench.Point;
import io.muster.internal.lab.bench.ResultsJson;
import io.muster.internal.lab.bench.Samples;
import io.muster.internal.lab.bench.Score;
import io.muster.spi.Collective;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;
import org.w3c.dom.Element;

@Tag("system")
class PageInBrowserTest {
    private static final int WIDE = 1200;
    private static final int NARROW = 400;
    private static final String COMMAND = "muster bench bcast -n 2,4 --algorithm small,large";
    private static final BenchResults SWEEP = Studies.sweep("small", "large", COMMAND);
    private static final String FIRST_PLOT = "h3:first-of-type + p + figure ";

    private static Browser browser;

    @BeforeAll
    static void start(@TempDir Path directory) throws IOException {
        browser = new Browser(directory);
    }

    @AfterAll
    static void stop() {
        if (browser != null) {
            browser.close();
        }
    }

    @AfterEach
    void theConsoleIsEmpty() {
        assertThat(browser.console()).isEmpty();
    }

    @Test
    void aClickSelectsTheCommandAsOneLine() throws IOException {
        browser.show(Page.of(SWEEP), NARROW);

        browser.all("pre").get(0).click();

        assertThat(browser.driver().executeScript("return getSelection().toString().trim()"))
                .isEqualTo(COMMAND);
    }

    @Test
    void mapsWinnersAndTiesByRanksAndSize() throws IOException {
        browser.show(Page.of(SWEEP), WIDE);

        assertThat(browser.texts(".map .cell"))
                .containsExactly(
                        "small (2.00x)",
                        "only small ran",
                        "tie: large, small",
                        "tie: large, small",
                        "large (2.00x)",
                        "large (2.00x)");
        assertThat(browser.all(".map .tie rect"))
                .extracting(each -> each.getDomAttribute("fill"))
                .containsExactly("none", "none");
    }

    @Test
    void aBandSpansTheIntervalOnTheScaleOfTheLine() throws IOException {
        browser.show(Page.of(SWEEP), WIDE);
        Score score = SWEEP.rankings().get(0).scoreOf("large").orElseThrow();

        assertThat(browser.all(".band")).hasSize(4).allMatch(WebElement::isDisplayed);
        double[] line = heights(browser.all(FIRST_PLOT + ".band + polyline").get(0));
        double[] band = heights(browser.all(FIRST_PLOT + ".band").get(0));
        double doubling = line[0] - line[1];
        assertThat(Math.pow(2, (line[0] - band[0]) / doubling))
                .isCloseTo(score.highNanos() / score.medianNanos(), within(0.01));
        assertThat(Math.pow(2, (line[0] - band[5]) / doubling))
                .isCloseTo(score.lowNanos() / score.medianNanos(), within(0.01));
    }

    private static double[] heights(WebElement shape) {
        return Arrays.stream(shape.getDomAttribute("points").split(" "))
                .mapToDouble(point -> Double.parseDouble(point.split(",")[1]))
                .toArray();
    }

    @Test
    void theLegendHasValuesAtOnceAndFollowsThePointerAndTheKeys() throws IOException {
        browser.show(Page.of(SWEEP), WIDE);
        assertThat(browser.texts(FIRST_PLOT + ".value"))
                .containsExactly("2.05 us (1.79-2.35 us), best", "4.10 us (3.57-4.70 us)", "65.0 ns");

        new Actions(browser.driver())
                .moveToElement(browser.all(FIRST_PLOT + "circle").get(0))
                .click()
                .perform();
        assertThat(browser.texts(FIRST_PLOT + ".chosen")).containsExactly("At 1K bytes");
        assertThat(browser.texts(FIRST_PLOT + ".value").get(1))
                .startsWith("256 ns (")
                .endsWith("best");

        new Actions(browser.driver()).sendKeys(Keys.ARROW_RIGHT).perform();
        assertThat(browser.texts(FIRST_PLOT + ".value").get(1))
                .startsWith("1.02 us (")
                .endsWith("tied");
    }

    @Test
    void savesEachPlotAsSvgInWhichNamesStayText() throws Exception {
        String name = "\"></script><img src=x>&amp;";
        String command = "muster bench --traffic '</pre><img src=y>.csv'";
        browser.show(Page.of(Studies.sweep(name, "bell\007", command)), WIDE);

        assertThat(browser.all("img")).isEmpty();
        assertThat(browser.texts("pre")).containsExactly(command);
        List<String> files = List.of("bcast-winners.svg", "bcast-n2.svg", "bcast-n4.svg");
        List<WebElement> buttons = browser.all("figure button");
        assertThat(buttons).hasSameSizeAs(files);
        for (int i = 0; i < files.size(); i++) {
            buttons.get(i).click();
            Path saved = browser.awaitDownload(files.get(i));
            Element svg = DocumentBuilderFactory.newDefaultNSInstance()
                    .newDocumentBuilder()
                    .parse(saved.toFile())
                    .getDocumentElement();
            assertThat(svg.getNamespaceURI()).isEqualTo("http://www.w3.org/2000/svg");
            assertThat(svg.getTextContent()).contains(name, "16K");
            assertThat(Files.readString(saved))
                    .contains(i == 0 ? "cell tie" : "class=\"band\"")
                    .doesNotContain("<img", "<script", "href");
        }
    }

    @ParameterizedTest
    @CsvSource({
        // collective, contenders, rank counts, sizes, then the plots of times and the cells of the map
        "BCAST, 1, 1, 1, 1, 0",
        "BCAST, 1, 1, 4, 1, 0",
        "BCAST, 3, 1, 1, 1, 1",
        "BARRIER, 3, 1, 1, 1, 1",
        "BARRIER, 3, 3, 1, 1, 3",
        "BCAST, 24, 5, 8, 5, 40"
    })
    void drawsEveryShapeOfStudyWithinThePage(
            Collective collective, int contenders, int rankCounts, int sizes, int plots, int cells) throws IOException {
        List<Long> bytes = LongStream.iterate(collective == Collective.BARRIER ? 0 : 8, size -> 8 * size)
                .limit(sizes)
                .boxed()
                .toList();
        String page = Page.of(
                Studies.grid(collective, contenders, List.of(2, 3, 4, 8, 16).subList(0, rankCounts), bytes));
        for (int width : List.of(WIDE, NARROW)) {
            browser.show(page, width);

            assertThat(browser.all(".times svg")).hasSize(plots);
            assertThat(browser.all(".band")).hasSize(plots * contenders);
            assertThat(browser.all(".cell")).hasSize(cells);
            assertThat(browser.texts(".value"))
                    .hasSizeGreaterThanOrEqualTo(contenders)
                    .allMatch(text -> text.matches("[\\d.]+ [num]s.*"));
            assertThat(browser.driver().executeScript("""
                            const sticksOut = (inner, outer) => inner.left < outer.left || inner.right > outer.right
                                || inner.bottom > outer.bottom;
                            return [...document.querySelectorAll("text, svg > * > .band, button, pre, p")]
                                .filter(each => sticksOut(each.getBoundingClientRect(),
                                    each.closest("svg, html").getBoundingClientRect()))
                                .map(each => each.outerHTML).join();
                            """)).isEqualTo("");
        }
    }

    @Test
    void aPointWithOneForkIsNeitherAWinNorATie() throws IOException {
        Point once = Samples.point(Collective.BCAST, 2, 64);
        browser.show(
                Page.of(Samples.results(
                        Samples.bcast(8, "a", Samples.NEAR, 100),
                        Samples.bcast(8, "b", Samples.NEAR, 300),
                        Samples.forks(once, "a", Samples.NEAR, 100),
                        Samples.forks(once, "b", Samples.NEAR, 300))),
                WIDE);

        assertThat(browser.texts(".cell")).containsExactly("a (3.00x)", "one fork, no verdict");
        assertThat(browser.texts(".value")).containsExactly("100 ns", "300 ns", "65.0 ns");
    }

    @Test
    void showsAFileOfVersion1WithoutBandsOrWinners() throws IOException {
        try (InputStream in = Samples.class.getResourceAsStream("results-version-1.json")) {
            browser.show(
                    Page.of(ResultsJson.parse(new String(in.readAllBytes(), StandardCharsets.UTF_8), "old")), WIDE);
        }

        assertThat(browser.texts(".value")).isNotEmpty().allMatch(text -> text.matches("[\\d.]+ [num]s"));
        assertThat(browser.all(".band, .win, .tie")).isEmpty();
        assertThat(browser.texts("pre")).singleElement().asString().startsWith("muster bench ");
    }
}
