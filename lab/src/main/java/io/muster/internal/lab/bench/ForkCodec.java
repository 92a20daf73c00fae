package io.muster.internal.lab.bench;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Carries a plan to the ranks in their arguments, and findings back in lines of output. Both ends are one build. */
public final class ForkCodec {
    private static final String MARK = "finding:";

    /** Linux takes at most 128 KiB in one argument. */
    private static final int ARGUMENT_CHARS = 100_000;

    private static final ObjectInputFilter OWN_TYPES = ObjectInputFilter.Config.createFilter(
            "io.muster.internal.lab.bench.*;io.muster.Type;io.muster.internal.reduce.Operator;"
                    + "java.util.*;java.lang.*;!*");

    private ForkCodec() {}

    public static List<String> arguments(ForkPlan plan) {
        String text = encode(plan);
        return IntStream.iterate(0, from -> from < text.length(), from -> from + ARGUMENT_CHARS)
                .mapToObj(from -> text.substring(from, Math.min(text.length(), from + ARGUMENT_CHARS)))
                .toList();
    }

    public static ForkPlan plan(String... arguments) {
        return (ForkPlan) decode(String.join("", arguments));
    }

    public static String line(BenchEvent finding) {
        return MARK + encode(finding);
    }

    /** Empty for a line that something else printed. */
    public static Optional<BenchEvent> finding(String line) {
        int mark = line.indexOf(MARK);
        return mark < 0 ? Optional.empty() : Optional.of((BenchEvent) decode(line.substring(mark + MARK.length())));
    }

    private static String encode(Serializable value) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Base64.getEncoder().encodeToString(bytes.toByteArray());
    }

    private static Object decode(String text) {
        try (ObjectInputStream in = new ObjectInputStream(
                new ByteArrayInputStream(Base64.getDecoder().decode(text)))) {
            in.setObjectInputFilter(OWN_TYPES);
            return in.readObject();
        } catch (IOException | ClassNotFoundException e) {
            throw new IllegalStateException("the launcher and the ranks must be the same build of Muster", e);
        }
    }
}
