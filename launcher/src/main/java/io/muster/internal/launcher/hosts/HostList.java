package io.muster.internal.launcher.hosts;

import static io.muster.internal.text.Excerpt.quoted;

import io.muster.internal.launcher.text.TextFile;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads {@code --hosts} and hostfiles, in the forms that MPICH ({@code h:2}) and Open MPI ({@code h slots=2}) use. */
public final class HostList {
    private static final int LIMIT_MEBIBYTES = 1;
    private static final int LONGEST_ENTRY = 2000;

    private static final Pattern BLANKS = Pattern.compile("[\\s\\p{Z}\\p{Cf}\\x1A]+");

    /** No part may begin with a dash, so that ssh can never take a destination for an option. */
    private static final Pattern ENTRY = Pattern.compile("""
            (?<user> \\w[\\w.-]* @ )?
            (?: (?<bare> [0-9a-f]* : [0-9a-f]* : [0-9a-f:.]* (?: %[\\w.-]+ )? )
              | (?: \\[ (?<bracketed> [0-9a-f:.]+ (?: %[\\w.-]+ )? ) \\] | (?<name> \\w[\\w.-]* ) )
                (?: \\x20? : \\x20? (?<count> \\S+ ) )? )
            (?<attributes> (?: \\x20 (?: slots | max[_-]slots | slots[_-]max ) \\x20? = \\x20? \\S+ )* )
            """, Pattern.COMMENTS | Pattern.CASE_INSENSITIVE);

    private static final Pattern ATTRIBUTE =
            Pattern.compile(" (?:slots|(?<maximum>[\\w-]+)) ?= ?(?<value>\\S+)", Pattern.CASE_INSENSITIVE);

    /** A comma between brackets belongs to a range. */
    private static final Pattern SEPARATOR = Pattern.compile(";|,(?![\\d, -]{0," + LONGEST_ENTRY + "}])");

    private HostList() {}

    public static List<Host> read(Path file) {
        return parse(TextFile.read(file, LIMIT_MEBIBYTES), file.toString(), line -> file + ":" + line);
    }

    public static List<Host> parse(String option) {
        return parse(option, "--hosts", line -> "--hosts");
    }

    private static List<Host> parse(String text, String source, IntFunction<String> where) {
        Map<String, Host> hosts = new LinkedHashMap<>();
        List<String> lines = text.lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            for (String entry : SEPARATOR.split(lines.get(i).split("#", 2)[0])) {
                try {
                    add(hosts, BLANKS.matcher(entry).replaceAll(" ").strip());
                } catch (IllegalArgumentException e) {
                    throw new IllegalArgumentException(where.apply(i + 1) + ": " + e.getMessage(), e);
                }
            }
        }
        if (hosts.isEmpty()) throw new IllegalArgumentException(source + " names no host");
        return List.copyOf(hosts.values());
    }

    /** A host that is named again, in any letter case, gains slots. */
    private static void add(Map<String, Host> hosts, String entry) {
        if (entry.isEmpty()) return;
        if (entry.length() > LONGEST_ENTRY) throw notAHost(entry);
        List<String> expanded = HostRanges.expand(entry);
        for (String single : expanded) {
            Host host = parseEntry(single);
            Host total = hosts.merge(host.destination().toLowerCase(Locale.ROOT), host, Host::plus);
            if (total.slots() > Host.MAX_RANKS) throw badSlots(String.valueOf(total.slots()));
        }
        if (expanded.size() > 1 && hosts.size() > HostRanges.MOST_HOSTS) throw HostRanges.tooMany(entry);
    }

    private static Host parseEntry(String entry) {
        Matcher parts = ENTRY.matcher(entry);
        if (!parts.matches()) throw notAHost(entry);
        String name = parts.group("name");
        if (name == null) {
            name = checkedIpv6(parts.group("bare") != null ? parts.group("bare") : parts.group("bracketed"));
        } else if (name.matches("[\\d.]+") && !LocalAddresses.isIpv4(name)) {
            throw notAHost(entry);
        }
        Integer slots = parts.group("count") == null ? null : parseSlots(parts.group("count"));
        Integer most = null;
        for (Matcher each = ATTRIBUTE.matcher(parts.group("attributes")); each.find(); ) {
            boolean isMaximum = each.group("maximum") != null;
            if ((isMaximum ? most : slots) != null) {
                throw new IllegalArgumentException(quoted(entry) + " gives its slots twice; keep one of them");
            }
            if (isMaximum) {
                most = parseSlots(each.group("value"));
            } else {
                slots = parseSlots(each.group("value"));
            }
        }
        String destination = Objects.requireNonNullElse(parts.group("user"), "") + name;
        if (most == null) return new Host(destination, slots == null ? 1 : slots);
        if (slots != null && slots > most) {
            throw new IllegalArgumentException(quoted(entry) + " has more slots than max_slots; lower or raise one");
        }
        return new Host(destination, slots == null ? most : slots, most);
    }

    private static String checkedIpv6(String address) {
        try {
            // In brackets it is only parsed, never looked up. The zone may name an interface that only that host has.
            InetAddress.getByName("[" + address.split("%")[0] + "]");
            return address;
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException(
                    quoted(address) + " is not an IPv6 address; to give one slots, write [ADDRESS]:SLOTS", e);
        }
    }

    private static int parseSlots(String text) {
        int slots = text.matches("\\d{1,9}") ? Integer.parseInt(text) : 0;
        if (slots == 0) throw badSlots(text);
        return slots;
    }

    private static IllegalArgumentException badSlots(String text) {
        return new IllegalArgumentException(
                "a host's slots must be a whole number from 1 to " + Host.MAX_RANKS + ", not " + quoted(text));
    }

    private static IllegalArgumentException notAHost(String entry) {
        return new IllegalArgumentException(
                quoted(entry) + " is not a host; write HOST, HOST:SLOTS or HOST slots=SLOTS max_slots=MOST,"
                        + " one to a line or with commas between, and # before a comment");
    }
}
