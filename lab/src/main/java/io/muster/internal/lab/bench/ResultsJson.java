package io.muster.internal.lab.bench;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** The saved form of results. */
public final class ResultsJson {
    private static final int VERSION = 2;

    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(SerializationFeature.WRITE_ENUMS_USING_TO_STRING, SerializationFeature.INDENT_OUTPUT)
            .enable(
                    DeserializationFeature.READ_ENUMS_USING_TO_STRING,
                    DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES,
                    DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES,
                    DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    private ResultsJson() {}

    /** The comparisons are there for other programs; {@link #parse} computes them anew. */
    public static String write(BenchResults results) {
        ObjectNode root = JSON.createObjectNode().put("version", VERSION);
        root.setAll(JSON.<ObjectNode>valueToTree(results));
        root.set("comparisons", JSON.valueToTree(results.rankings()));
        return root.toPrettyString() + "\n";
    }

    /** Throws {@link IllegalArgumentException}, naming the source, unless the text is what {@link #write} gives. */
    public static BenchResults parse(String text, String source) {
        String remedy = ". Expected the output of muster bench --format json.";
        try {
            JsonNode root = JSON.readTree(text);
            JsonNode version = root.path("version");
            if (!version.isInt()) {
                throw new IllegalArgumentException(source + " has no version" + remedy);
            }
            if (version.intValue() < 1 || version.intValue() > VERSION) {
                throw new IllegalArgumentException(source + " has version " + version + ", but this Muster reads 1 to "
                        + VERSION + ". Use the Muster that wrote it.");
            }
            if (version.intValue() == 1) {
                ResultsVersion1.upgrade(root);
            }
            return JSON.treeToValue(root, BenchResults.class);
        } catch (JsonProcessingException e) {
            int line = e.getLocation() == null ? 0 : e.getLocation().getLineNr();
            throw new IllegalArgumentException(
                    source + (line > 0 ? ", line " + line : "") + ": " + e.getOriginalMessage() + remedy, e);
        }
    }
}
