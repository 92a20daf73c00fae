package io.muster.internal.engine;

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

    private Signature() {}

    static long of(
            Collective collective,
            Purpose purpose,
            int root,
            @Nullable Element element,
            @Nullable Operator operator,
            int unit) {
        return collective.ordinal()
                | purpose.ordinal() << PURPOSE_SHIFT
                | (element == null ? 0 : element.ordinal() + 1) << ELEMENT_SHIFT
                | (operator == null ? 0 : operator.ordinal() + 1) << OPERATOR_SHIFT
                | (long) root << ROOT_SHIFT
                | (long) unit << UNIT_SHIFT;
    }

    /** 0 for no type. */
    static int typeNumber(long signature) {
        return (int) (signature >>> ELEMENT_SHIFT) & NIBBLE;
    }

    static long withoutType(long signature) {
        return Integer.toUnsignedLong((int) signature & ~(NIBBLE << ELEMENT_SHIFT));
    }

    static @Nullable Element elementOf(long signature) {
        int element = typeNumber(signature);
        return element == 0 ? null : Element.values()[element - 1];
    }

    /** Folds a call into a communicator's digest. Each stage is one-to-one, so a difference never cancels out later. */
    static long chain(long digest, long value) {
        long mixed = (digest ^ value) * 0x9e3779b97f4a7c15L;
        return mixed ^ mixed >>> Integer.SIZE;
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
            call.add("root=" + ((int) signature >>> ROOT_SHIFT));
        }
        if (type != null) {
            long perRecord = (signature >>> UNIT_SHIFT) / type.bytes();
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
