package io.muster.internal.select;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.muster.internal.algorithms.Catalogue;
import io.muster.internal.text.Excerpt;
import io.muster.spi.Collective;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads a user's rules file. Comments, trailing commas and any letter case are accepted; unknown keys are not. */
public final class RulesReader {
    static final int VERSION = 1;

    private static final int LIMIT_MEBIBYTES = 1;
    private static final int LARGEST_FILE = LIMIT_MEBIBYTES << 20;

    private static final String[] FILE_KEYS = {"version", "rules"};
    private static final String[] RULE_KEYS = {"when", "use"};

    private final Path file;
    private final JsonParser json;
    private final Catalogue catalogue;

    private RulesReader(Path file, JsonParser json, Catalogue catalogue) {
        this.file = file;
        this.json = json;
        this.catalogue = catalogue;
    }

    /** Throws {@link IllegalArgumentException} with the file, the line and what is wrong there. */
    public static Map<Collective, List<Rule>> read(Path file, Catalogue catalogue) {
        JsonFactory factory = JsonFactory.builder()
                .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
                .enable(JsonReadFeature.ALLOW_YAML_COMMENTS)
                .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
                .build();
        try (JsonParser json = factory.createParser(content(file))) {
            return new RulesReader(file, json, catalogue).readOrExplain();
        } catch (NoSuchFileException e) {
            throw new IllegalArgumentException(
                    "the rules file " + file.toAbsolutePath() + " does not exist. Correct the setting rules.", e);
        } catch (IOException e) {
            throw new IllegalArgumentException("cannot read the rules file " + file + ": " + e, e);
        }
    }

    private static byte[] content(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] content = in.readNBytes(LARGEST_FILE + 1);
            if (content.length > LARGEST_FILE) {
                throw new IllegalArgumentException(
                        "the rules file " + file + " is over the limit of " + LIMIT_MEBIBYTES + " MiB.");
            }
            return content;
        }
    }

    private Map<Collective, List<Rule>> readOrExplain() throws IOException {
        try {
            return readFile();
        } catch (JsonProcessingException e) {
            // Jackson goes on to describe its source, which says nothing that the line does not.
            String problem = Excerpt.ofMessage(e.getOriginalMessage())
                    .replaceFirst("(?s) \\((start marker|for \\w+ starting) at .*", "");
            throw new IllegalArgumentException(
                    place(json.currentLocation().getLineNr()) + ": this is not valid JSON. " + problem + ".", e);
        } catch (IllegalArgumentException e) {
            // No cause: it would only repeat the message, on every rank.
            String problem = String.valueOf(e.getMessage());
            throw new IllegalArgumentException(here() + ": " + problem + (problem.endsWith(".") ? "" : "."));
        }
    }

    private Map<Collective, List<Rule>> readFile() throws IOException {
        expect(json.nextToken(), JsonToken.START_OBJECT, "{\"version\": 1, \"rules\": {...}}");
        Map<Collective, List<Rule>> rules = new EnumMap<>(Collective.class);
        Set<String> seen = new HashSet<>();
        while (json.nextToken() != JsonToken.END_OBJECT) {
            if (key(FILE_KEYS, "key", seen).equals("version")) {
                readVersion();
            } else {
                readCollectives(rules);
            }
        }
        if (seen.size() < FILE_KEYS.length) {
            throw new IllegalArgumentException("the file needs both \"version\": 1 and \"rules\": {...}");
        }
        if (json.nextToken() != null) {
            throw new IllegalArgumentException("there is more after the closing brace. Put all rules in one object");
        }
        return rules;
    }

    private void readVersion() throws IOException {
        json.nextToken();
        if (!json.getText().strip().matches(VERSION + "(\\.0+)?")) {
            throw new IllegalArgumentException("the file has version " + Excerpt.ofMessage(json.getText())
                    + ", but this Muster reads version " + VERSION);
        }
    }

    private void readCollectives(Map<Collective, List<Rule>> into) throws IOException {
        expect(json.nextToken(), JsonToken.START_OBJECT, "an object such as {\"bcast\": [...]}");
        Set<Collective> seen = EnumSet.noneOf(Collective.class);
        while (json.nextToken() != JsonToken.END_OBJECT) {
            Collective collective = key(Collective.values(), "collective", seen);
            expect(json.nextToken(), JsonToken.START_ARRAY, "a list of rules in [ ]");
            List<Rule> rules = new ArrayList<>();
            while (json.nextToken() != JsonToken.END_ARRAY) {
                rules.add(readRule(collective));
            }
            if (!rules.isEmpty()) {
                into.put(collective, rules);
            }
        }
    }

    private Rule readRule(Collective collective) throws IOException {
        expect(json.currentToken(), JsonToken.START_OBJECT, "a rule such as {\"when\": [\"ranks<=4\"], \"use\": NAME}");
        String origin = here();
        List<Condition> when = new ArrayList<>();
        String use = null;
        Set<String> seen = new HashSet<>();
        while (json.nextToken() != JsonToken.END_OBJECT) {
            if (key(RULE_KEYS, "key", seen).equals("use")) {
                expect(json.nextToken(), JsonToken.VALUE_STRING, "an algorithm's name in quotes");
                use = catalogue.lookUp(collective, json.getText()).recipe().name();
            } else if (json.nextToken() == JsonToken.START_ARRAY) {
                while (json.nextToken() != JsonToken.END_ARRAY) {
                    when.add(readCondition(collective));
                }
            } else {
                when.add(readCondition(collective));
            }
        }
        if (use == null) {
            throw new IllegalArgumentException("the rule names no algorithm. Add \"use\": NAME");
        }
        return new Rule(when, use, origin);
    }

    private Condition readCondition(Collective collective) throws IOException {
        expect(json.currentToken(), JsonToken.VALUE_STRING, "a condition in quotes, such as \"ranks<=4\"");
        return Condition.parse(json.getText(), collective);
    }

    private <E> E key(E[] keys, String kind, Set<E> seen) throws IOException {
        E key = Keywords.find(keys, json.currentName(), kind);
        if (!seen.add(key)) {
            throw new IllegalArgumentException("\"" + key + "\" appears twice. Merge the two");
        }
        return key;
    }

    private void expect(@Nullable JsonToken found, JsonToken wanted, String description) throws IOException {
        if (found != wanted) {
            throw new IllegalArgumentException("expected " + description + ", but found "
                    + (found == null ? "nothing" : Excerpt.ofMessage(json.getText())));
        }
    }

    private String here() {
        return place(json.currentTokenLocation().getLineNr());
    }

    private String place(int line) {
        return file + ", line " + Math.max(line, 1);
    }
}
