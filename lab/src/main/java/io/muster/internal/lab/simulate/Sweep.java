package io.muster.internal.lab.simulate;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.muster.internal.lab.catalogue.Listing;
import io.muster.internal.lab.model.ModelCall;
import io.muster.internal.lab.model.Plurals;
import io.muster.internal.lab.model.Subject;
import io.muster.internal.lab.model.World;
import io.muster.internal.text.TextTable;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Some algorithms side by side over some calls. Every format says that its times come from a model. */
public final class Sweep {
    private static final int VERSION = 1;
    private static final double NANOS_PER_MICRO = 1000;

    /** One algorithm in one call: an estimate, or the reason why it cannot run. */
    private record Cell(
            String name, ModelCall call, @Nullable Estimate estimate, String refusal) {}

    private final Costs costs;
    private final List<String> names;
    private final List<List<Cell>> rows = new ArrayList<>();

    /** Simulates every call with every subject. */
    public Sweep(List<Subject> subjects, List<ModelCall> calls, Costs costs) {
        this.costs = costs;
        names = subjects.stream().map(Subject::name).toList();
        for (ModelCall call : calls) {
            List<Cell> row = new ArrayList<>();
            for (Subject subject : subjects) {
                row.add(cell(subject, call));
            }
            rows.add(row);
        }
    }

    private Cell cell(Subject subject, ModelCall call) {
        String refusal = subject.whyNot(call).orElse("");
        try {
            return new Cell(
                    subject.name(), call, refusal.isEmpty() ? Estimate.of(subject, call, costs) : null, refusal);
        } catch (OutOfMemoryError full) {
            // The plans are garbage by now, and the other cells are still worth having.
            return new Cell(subject.name(), call, null, World.TOO_LARGE);
        }
    }

    /** A row for each call and a column for each algorithm. */
    public String table() {
        List<List<String>> grid = new ArrayList<>();
        grid.add(Stream.of(List.of("ranks", "nodes", "bytes"), names, List.of("fastest"))
                .flatMap(List::stream)
                .toList());
        Map<String, String> refusals = new LinkedHashMap<>();
        for (List<Cell> row : rows) {
            List<String> line = new ArrayList<>(place(row.get(0).call));
            String fastest = "-";
            double least = Double.POSITIVE_INFINITY;
            for (Cell cell : row) {
                line.add(cell.estimate == null ? "-" : micros(cell.estimate.nanos()));
                if (cell.estimate == null) {
                    refusals.putIfAbsent(cell.name, "- " + cell.name + " cannot run: " + cell.refusal + "\n");
                } else if (cell.estimate.nanos() < least) {
                    least = cell.estimate.nanos();
                    fastest = cell.name;
                }
            }
            line.add(fastest);
            grid.add(line);
        }
        ModelCall first = rows.get(0).get(0).call;
        return "# A LogGP model, not a measurement: microseconds for one " + first.collective() + ", "
                + first.sizes().spread() + " counts\n# Costs in ns: " + costs + "\n" + align(grid)
                + String.join("", refusals.values());
    }

    public String csv() {
        StringBuilder text = new StringBuilder(
                "collective,algorithm,counts,ranks,nodes,bytes,model_us,most_messages,most_bytes,ran,note\n");
        for (Cell cell : cells()) {
            List<String> fields = new ArrayList<>(List.of(
                    cell.call.collective().toString(),
                    cell.name,
                    cell.call.sizes().spread().toString()));
            fields.addAll(place(cell.call));
            Estimate estimate = cell.estimate;
            fields.addAll(
                    estimate == null
                            ? List.of("", "", "", "")
                            : List.of(
                                    micros(estimate.nanos()),
                                    Long.toString(estimate.messages()),
                                    Long.toString(estimate.bytes()),
                                    estimate.ran()));
            fields.add(cell.refusal);
            text.append(fields.stream().map(Listing::csvField).collect(Collectors.joining(",", "", "\n")));
        }
        return text.toString();
    }

    public String json() {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = new JsonFactory().createGenerator(text).useDefaultPrettyPrinter()) {
            json.writeStartObject();
            json.writeNumberField("version", VERSION);
            json.writeStringField("model", "LogGP");
            json.writeObjectFieldStart("costs_ns");
            for (Cost cost : Cost.values()) {
                json.writeNumberField(cost.toString(), costs.get(cost));
            }
            json.writeEndObject();
            json.writeArrayFieldStart("estimates");
            for (Cell cell : cells()) {
                write(cell, json);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text + "\n";
    }

    private static void write(Cell cell, JsonGenerator json) throws IOException {
        json.writeStartObject();
        json.writeStringField("collective", cell.call.collective().toString());
        json.writeStringField("algorithm", cell.name);
        json.writeStringField("counts", cell.call.sizes().spread().toString());
        json.writeNumberField("ranks", cell.call.ranks());
        json.writeNumberField("nodes", cell.call.topology().nodes());
        json.writeNumberField("bytes", cell.call.sizes().meanBytes());
        if (cell.estimate == null) {
            json.writeStringField("note", cell.refusal);
        } else {
            json.writeNumberField("model_us", cell.estimate.nanos() / NANOS_PER_MICRO);
            json.writeNumberField("most_messages", cell.estimate.messages());
            json.writeNumberField("most_bytes", cell.estimate.bytes());
            json.writeStringField("ran", cell.estimate.ran());
        }
        json.writeEndObject();
    }

    /** The model beside each measurement that it was fitted to, and a summary. */
    public static String errors(Fit fit) {
        List<List<String>> grid = new ArrayList<>();
        grid.add(List.of("algorithm", "ranks", "nodes", "bytes", "measured", "model", "error"));
        for (Fit.Point point : fit.points()) {
            List<String> line = new ArrayList<>(
                    List.of(point.call().collective() + "/" + point.subject().name()));
            line.addAll(place(point.call()));
            line.add(micros(point.nanos()));
            line.add(micros(point.modelled(fit.costs())));
            line.add(String.format(Locale.ROOT, "%+.0f%%", 100 * point.error(fit.costs())));
            grid.add(line);
        }
        double[] errors = fit.errors();
        return "# The model against the measurements that it was fitted to, in microseconds\n" + align(grid)
                + String.format(
                        Locale.ROOT,
                        "Error over %s: median %.0f%%, worst %.0f%%.%n",
                        Plurals.count(errors.length, "point"),
                        50 * (errors[errors.length / 2] + errors[(errors.length - 1) / 2]),
                        100 * errors[errors.length - 1]);
    }

    private List<Cell> cells() {
        return rows.stream().flatMap(List::stream).toList();
    }

    private static List<String> place(ModelCall call) {
        return LongStream.of(call.ranks(), call.topology().nodes(), call.sizes().meanBytes())
                .mapToObj(Long::toString)
                .toList();
    }

    private static String micros(double nanos) {
        return String.format(Locale.ROOT, "%.3f", nanos / NANOS_PER_MICRO);
    }

    private static String align(List<List<String>> grid) {
        return TextTable.of("r".repeat(grid.get(0).size()), grid);
    }
}
