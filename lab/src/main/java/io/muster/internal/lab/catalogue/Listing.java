package io.muster.internal.lab.catalogue;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.muster.internal.algorithms.Catalogue;
import io.muster.internal.algorithms.Entry;
import io.muster.internal.algorithms.Parameter;
import io.muster.spi.Collective;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The names of some collectives, for people or for scripts. */
public final class Listing {
    private final Catalogue catalogue;
    private final List<Collective> collectives;

    public Listing(Catalogue catalogue, List<Collective> collectives) {
        this.catalogue = catalogue;
        this.collectives = collectives;
    }

    /** A heading per collective, and a line per name. */
    public String table() {
        return collectives.stream().map(this::section).collect(Collectors.joining("\n"));
    }

    private String section(Collective collective) {
        List<Entry> entries = catalogue.entries(collective);
        int width =
                entries.stream().mapToInt(entry -> entry.name().length()).max().orElse(1);
        return entries.stream()
                .map(entry ->
                        "  " + entry.name() + " ".repeat(width - entry.name().length() + 2) + summary(entry))
                .collect(Collectors.joining("\n", collective + "\n", "\n"));
    }

    private static String summary(Entry entry) {
        if (entry.aliasOf().isPresent()) {
            return "The same as " + entry.aliasOf().get() + ".";
        }
        return entry.description() + sentence("Takes", parameters(entry)) + sentence("Needs", entry.restrictions());
    }

    private static String sentence(String verb, List<String> words) {
        return words.isEmpty() ? "" : " " + verb + " " + String.join(", ", words) + ".";
    }

    public String csv() {
        return entries()
                .map(entry -> Stream.of(
                                entry.collective().toString(),
                                entry.name(),
                                entry.family().toString(),
                                entry.aliasOf().orElse(""),
                                String.join(" ", parameters(entry)),
                                String.join(" ", entry.restrictions()),
                                entry.description())
                        .map(Listing::csvField)
                        .collect(Collectors.joining(",", "", "\n")))
                .collect(Collectors.joining(
                        "", "collective,name,family,alias_of,parameters,restrictions,description\n", ""));
    }

    /** An apostrophe keeps a spreadsheet from running a field as a formula. */
    public static String csvField(String text) {
        String inert = text.matches("(?s)[-+=@].*") ? "'" + text : text;
        return inert.matches("[^\",\r\n]*") ? inert : '"' + inert.replace("\"", "\"\"") + '"';
    }

    public String json() {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = new JsonFactory().createGenerator(text).useDefaultPrettyPrinter()) {
            json.writeStartArray();
            for (Entry entry : entries().toList()) {
                write(entry, json);
            }
            json.writeEndArray();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text + "\n";
    }

    private static void write(Entry entry, JsonGenerator json) throws IOException {
        json.writeStartObject();
        json.writeStringField("collective", entry.collective().toString());
        json.writeStringField("name", entry.name());
        json.writeStringField("family", entry.family().toString());
        json.writeStringField("alias_of", entry.aliasOf().orElse(null));
        json.writeObjectFieldStart("parameters");
        for (Parameter parameter : entry.parameters()) {
            if (parameter.words().isEmpty()) {
                json.writeNumberField(parameter.name(), parameter.defaultValue());
            } else {
                json.writeStringField(parameter.name(), parameter.words().get(parameter.defaultValue()));
            }
        }
        json.writeEndObject();
        json.writeFieldName("restrictions");
        json.writeArray(
                entry.restrictions().toArray(String[]::new),
                0,
                entry.restrictions().size());
        json.writeStringField("description", entry.description());
        json.writeEndObject();
    }

    private Stream<Entry> entries() {
        return collectives.stream().flatMap(collective -> catalogue.entries(collective).stream());
    }

    private static List<String> parameters(Entry entry) {
        return entry.parameters().stream().map(Parameter::toString).toList();
    }
}
