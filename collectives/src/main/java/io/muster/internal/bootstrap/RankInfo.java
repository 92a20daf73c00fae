package io.muster.internal.bootstrap;

import io.muster.internal.health.Failure;
import io.muster.internal.net.Contact;
import io.muster.internal.net.Secret;
import io.muster.internal.os.CpuTopology;
import io.muster.internal.os.Cpus;
import io.muster.internal.os.Membarrier;
import io.muster.internal.os.Place;
import io.muster.internal.select.Selection;
import io.muster.internal.settings.Settings;
import io.muster.internal.shm.Layout;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * What a joining rank tells the others, as lines of {@code key=value}.
 *
 * @param agreed the values that must be the same on all ranks
 * @param cpus its affinity
 * @param place where its joining thread is bound
 * @param quota how many CPUs' worth of time its cgroup grants
 * @param largestRegion how many bytes its limits let it map
 * @param token random digits, or none; rank 0's make the group's secret or its nonce
 * @param contact its port, if it has one yet
 */
record RankInfo(
        Map<String, String> agreed,
        BitSet cpus,
        Place place,
        int quota,
        long largestRegion,
        boolean hasMembarrier,
        String token,
        Contact contact) {
    private static final int TOKEN_BYTES = 32;

    static RankInfo ofThisRank(Settings settings, Selection selection, long largestRegion) {
        Map<String, String> agreed = new TreeMap<>(settings.agreedValues());
        agreed.put("region version", Integer.toString(Layout.VERSION));
        agreed.put("rules", selection.fingerprint());
        Place place = CpuTopology.ofThisMachine().placeOf(Cpus.ofCurrentThread());
        return new RankInfo(
                agreed,
                Cpus.allowed(),
                place,
                Cpus.quota(),
                largestRegion,
                Membarrier.register(),
                "",
                new Contact(List.of()));
    }

    static RankInfo decode(String text) {
        Map<String, String> fields = new TreeMap<>();
        for (String line : text.split("\n")) {
            int equals = line.indexOf('=');
            fields.put(line.substring(0, Math.max(0, equals)), line.substring(equals + 1));
        }
        BitSet cpus = BitSet.valueOf(HexFormat.of().parseHex(take(fields, "cpus")));
        int quota = Integer.parseInt(take(fields, "quota"));
        long largestRegion = Long.parseLong(take(fields, "largest region"));
        Contact contact = Contact.decode(ByteBuffer.wrap(HexFormat.of().parseHex(take(fields, "contact"))));
        return new RankInfo(
                fields,
                cpus,
                Place.decode(take(fields, "place")),
                quota,
                largestRegion,
                Boolean.parseBoolean(take(fields, "membarrier")),
                take(fields, "token"),
                contact);
    }

    /** Whether ranks with these infos have too few CPUs to spin on. */
    static boolean areCrowded(List<RankInfo> infos) {
        BitSet all = new BitSet();
        long quotas = 0;
        for (RankInfo info : infos) {
            all.or(info.cpus);
            quotas = Math.max(quotas, info.quota);
        }
        return infos.size() > Math.min(all.cardinality(), quotas);
    }

    RankInfo withNewToken() {
        return new RankInfo(
                agreed,
                cpus,
                place,
                quota,
                largestRegion,
                hasMembarrier,
                HexFormat.of().formatHex(Secret.randomBytes(TOKEN_BYTES)),
                contact);
    }

    RankInfo with(Contact port) {
        return new RankInfo(agreed, cpus, place, quota, largestRegion, hasMembarrier, token, port);
    }

    String encode() {
        StringJoiner lines = new StringJoiner("\n");
        lines.add("cpus=" + HexFormat.of().formatHex(cpus.toByteArray()));
        lines.add("place=" + place.encode());
        lines.add("quota=" + quota);
        lines.add("largest region=" + largestRegion);
        lines.add("membarrier=" + hasMembarrier);
        lines.add("token=" + token);
        lines.add("contact=" + HexFormat.of().formatHex(contact.encode()));
        agreed.forEach((name, value) -> lines.add(name + "=" + value));
        return lines.toString();
    }

    /** Throws if a rank differs from rank 0 in a value that must be the same. */
    static void checkAllAgree(List<RankInfo> byRank) {
        for (int rank = 1; rank < byRank.size(); rank++) {
            byRank.get(0).checkAgrees(byRank.get(rank), rank);
        }
    }

    private void checkAgrees(RankInfo other, int otherRank) {
        Set<String> names = new TreeSet<>(agreed.keySet());
        names.addAll(other.agreed.keySet());
        for (String name : names) {
            String mine = agreed.getOrDefault(name, "");
            String theirs = other.agreed.getOrDefault(name, "");
            if (!mine.equals(theirs)) {
                throw new Failure(
                        Failure.Kind.REFUSED,
                        Failure.NO_RANK,
                        "the setting " + name + " is '" + mine + "' on rank 0 but '" + theirs + "' on rank " + otherRank
                                + ". Give all ranks the same.");
            }
        }
    }

    private static String take(Map<String, String> fields, String key) {
        return Objects.requireNonNullElse(fields.remove(key), "");
    }
}
