package io.muster.internal.launcher.hosts;

import io.muster.internal.shm.Layout;
import io.muster.internal.text.Excerpt;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Expands {@code node[01-03,07]} as Slurm does: a range has the width of its first number. */
final class HostRanges {
    /** No job has more ranks. */
    static final int MOST_HOSTS = Layout.MOST_RANKS;

    /** An IPv6 address has brackets too, but colons within them. */
    private static final Pattern BRACKETS = Pattern.compile("\\[([^\\[\\]:]*)]");

    private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?");

    private HostRanges() {}

    /** The entries that one stands for. The last range varies fastest. */
    static List<String> expand(String entry) {
        Matcher brackets = BRACKETS.matcher(entry);
        if (!brackets.find()) return List.of(entry);
        List<String> ends = expand(entry.substring(brackets.end()));
        List<String> entries = new ArrayList<>();
        for (String text : brackets.group(1).split(",", -1)) {
            Matcher range = RANGE.matcher(text.replace(" ", ""));
            if (!range.matches()) throw notARange(text, entry);
            String low = range.group(1);
            int first = Integer.parseInt(low);
            int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
            if (last < first) throw notARange(text, entry);
            if (entries.size() + (last - first + 1L) * ends.size() > MOST_HOSTS) throw tooMany(entry);
            for (int number = first; number <= last; number++) {
                String digits = String.format(Locale.ROOT, "%0" + low.length() + "d", number);
                ends.forEach(end -> entries.add(entry.substring(0, brackets.start()) + digits + end));
            }
        }
        return entries;
    }

    static IllegalArgumentException tooMany(String entry) {
        return new IllegalArgumentException(
                Excerpt.quoted(entry) + " makes more than the limit of " + MOST_HOSTS + " hosts; name fewer");
    }

    private static IllegalArgumentException notARange(String text, String entry) {
        return new IllegalArgumentException(Excerpt.quoted(text) + " in " + Excerpt.quoted(entry)
                + " is not a range; write rising numbers, as in node[01-03,07]");
    }
}
