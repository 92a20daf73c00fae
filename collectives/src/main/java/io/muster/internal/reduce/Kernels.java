package io.muster.internal.reduce;

/** Picks the kernel for a built-in op. */
public final class Kernels {
    private Kernels() {}

    /** A new kernel; throws {@link IllegalArgumentException} if the op is not defined on the type. */
    public static Reduction of(Operator operator, Element element) {
        boolean number = element != Element.BOOLEAN;
        return switch (operator) {
            case SUM, PROD, MIN, MAX -> {
                require(number, operator, element, "numbers");
                boolean wideSum = operator == Operator.SUM && element.bytes() >= Integer.BYTES;
                yield wideSum ? new SumKernel(element) : new StagedKernel(operator, element, element);
            }
            case LAND, LOR, LXOR -> {
                require(!element.isFloatingPoint(), operator, element, "booleans and integers");
                yield new LogicalKernel(operator, element);
            }
            case BAND, BOR, BXOR -> {
                require(number && !element.isFloatingPoint(), operator, element, "integers");
                yield new StagedKernel(operator, element, Element.BYTE);
            }
            case MINLOC, MAXLOC -> {
                require(number, operator, element, "pairs of numbers");
                yield new LocationKernel(operator, element);
            }
            case USER -> throw new IllegalArgumentException("a user's op has no built-in kernel.");
        };
    }

    private static void require(boolean defined, Operator operator, Element element, String domain) {
        if (!defined) {
            throw new IllegalArgumentException(operator + " combines " + domain + ", not " + element + ".");
        }
    }
}
