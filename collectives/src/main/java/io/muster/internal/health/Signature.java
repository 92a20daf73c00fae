package io.muster.internal.health;

import io.muster.internal.plan.Facts;
import io.muster.internal.reduce.Element;
import io.muster.internal.reduce.Operator;
import io.muster.internal.shm.status.CallEntry;
import io.muster.spi.Collective;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** What ranks must agree on in a call, apart from sizes and algorithm, packed into one word. */
public final class Signature {
    private static final int PURPOSE_SHIFT = 6;
    private static final int ELEMENT_SHIFT = 10;
    private static final int OPERATOR_SHIFT = 14;
    private static final int ROOT_SHIFT = 18;
    private static final int UNIT_SHIFT = 32;
    private static final int NIBBLE = 0xf;
    private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;

    private static final Element[] ELEMENTS = Element.values();

    private Signature() {}

    public static long of(
            Collective collective,
            Purpose purpose,
            int root,
            @Nullable Element element,
            @Nullable Operator operator,
            int unit) {
        return collective.ordinal()
                | (purpose.ordinal() << PURPOSE_SHIFT)
                | ((element == null ? 0 : element.ordinal() + 1) << ELEMENT_SHIFT)
                | ((operator == null ? 0 : operator.ordinal() + 1) << OPERATOR_SHIFT)
                | ((long) root << ROOT_SHIFT)
                | ((long) unit << UNIT_SHIFT);
    }

    /** 0 for no type. */
    public static int typeNumber(long signature) {
        return (int) (signature >>> ELEMENT_SHIFT) & NIBBLE;
    }

    public static int unitBytes(long signature) {
        return (int) (signature >>> UNIT_SHIFT);
    }

    public static long withoutType(long signature) {
        return Integer.toUnsignedLong((int) signature & ~(NIBBLE << ELEMENT_SHIFT));
    }

    public static @Nullable Element elementOf(long signature) {
        int element = typeNumber(signature);
        return element == 0 ? null : ELEMENTS[element - 1];
    }

    public static int rootOf(long signature) {
        return (int) signature >>> ROOT_SHIFT;
    }

    public static boolean isFor(long signature, Purpose purpose) {
        return ((signature >>> PURPOSE_SHIFT) & NIBBLE) == purpose.ordinal();
    }

    /** Folds a call into a communicator's digest. Each stage is one-to-one, so a difference never cancels out later. */
    public static long chain(long digest, long value) {
        long mixed = (digest ^ value) * GOLDEN_RATIO;
        return mixed ^ (mixed >>> Integer.SIZE);
    }

    /** An index of so many bits. */
    public static int hash(long value, int bits) {
        return (int) ((value * GOLDEN_RATIO) >>> (Long.SIZE - bits));
    }

    /** As in {@code bcast}, {@code split} or {@code bcast for a view}. */
    public static String nameOf(long signature) {
        return describe(signature, Facts.UNKNOWN).replaceFirst("\\(.*\\)", "");
    }

    /** As in {@code barrier #3}. */
    public static String describe(CallEntry call) {
        return describe(call.signature(), call.bytes()) + " #" + call.number();
    }

    /** As in {@code bcast(root=0, 1024 LONG)}. */
    public static String describe(long signature, long bytes) {
        Purpose purpose = Purpose.values()[(int) (signature >>> PURPOSE_SHIFT) & NIBBLE];
        if (purpose == Purpose.SPLIT
                || purpose == Purpose.DUP
                || purpose == Purpose.CLOSE
                || purpose == Purpose.CLOSE_VIEW) {
            return purpose.phrase();
        }
        Collective collective = Collective.values()[(int) signature & ((1 << PURPOSE_SHIFT) - 1)];
        Element type = elementOf(signature);
        int operator = (int) (signature >>> OPERATOR_SHIFT) & NIBBLE;
        StringJoiner call = new StringJoiner(", ", collective + "(", ")").setEmptyValue(collective.toString());
        if (collective.isRooted()) {
            call.add("root=" + rootOf(signature));
        }
        if (type != null) {
            long perRecord = unitBytes(signature) / type.bytes();
            call.add((bytes == Facts.UNKNOWN ? "" : bytes / type.bytes() + " ")
                    + type
                    + (perRecord > 1 ? " in records of " + perRecord : ""));
        }
        if (operator > 0) {
            call.add(Operator.values()[operator - 1].toString());
        }
        return purpose == Purpose.USER ? call.toString() : call + " for " + purpose.phrase();
    }
}
