package io.muster.internal.reduce;

/**
 * {@code out[i] = left[i] op right[i]}, spelt out per type and op. The compiler vectorises only loops over arrays, and
 * only if all have the same index. The Vector API is not used, since a JVM that has its module prints a warning.
 */
final class ArrayLoops {
    private ArrayLoops() {}

    static Object newArray(Element element, int count) {
        return switch (element) {
            case BOOLEAN, BYTE -> new byte[count];
            case CHAR -> new char[count];
            case SHORT -> new short[count];
            case INT -> new int[count];
            case LONG -> new long[count];
            case FLOAT -> new float[count];
            case DOUBLE -> new double[count];
        };
    }

    /** The arrays have the type of {@link #newArray}, and need not differ. The bitwise ops exist for bytes only. */
    static void combine(Operator operator, Element element, Object left, Object right, Object out, int from, int to) {
        switch (element) {
            case BOOLEAN, BYTE -> combine(operator, (byte[]) left, (byte[]) right, (byte[]) out, from, to);
            case CHAR -> combine(operator, (char[]) left, (char[]) right, (char[]) out, from, to);
            case SHORT -> combine(operator, (short[]) left, (short[]) right, (short[]) out, from, to);
            case INT -> combine(operator, (int[]) left, (int[]) right, (int[]) out, from, to);
            case LONG -> combine(operator, (long[]) left, (long[]) right, (long[]) out, from, to);
            case FLOAT -> combine(operator, (float[]) left, (float[]) right, (float[]) out, from, to);
            case DOUBLE -> combine(operator, (double[]) left, (double[]) right, (double[]) out, from, to);
        }
    }

    private static void combine(Operator operator, byte[] left, byte[] right, byte[] out, int from, int to) {
        switch (operator) {
            case SUM -> {
                for (int i = from; i < to; i++) out[i] = (byte) (left[i] + right[i]);
            }
            case PROD -> {
                for (int i = from; i < to; i++) out[i] = (byte) (left[i] * right[i]);
            }
            case MIN -> {
                for (int i = from; i < to; i++) out[i] = (byte) Math.min(left[i], right[i]);
            }
            case MAX -> {
                for (int i = from; i < to; i++) out[i] = (byte) Math.max(left[i], right[i]);
            }
            case BAND -> {
                for (int i = from; i < to; i++) out[i] = (byte) (left[i] & right[i]);
            }
            case BOR -> {
                for (int i = from; i < to; i++) out[i] = (byte) (left[i] | right[i]);
            }
            case BXOR -> {
                for (int i = from; i < to; i++) out[i] = (byte) (left[i] ^ right[i]);
            }
            default -> throw new AssertionError(operator);
        }
    }

    private static void combine(Operator operator, char[] left, char[] right, char[] out, int from, int to) {
        switch (operator) {
            case SUM -> {
                for (int i = from; i < to; i++) out[i] = (char) (left[i] + right[i]);
            }
            case PROD -> {
                for (int i = from; i < to; i++) out[i] = (char) (left[i] * right[i]);
            }
            case MIN -> {
                for (int i = from; i < to; i++) out[i] = (char) Math.min(left[i], right[i]);
            }
            case MAX -> {
                for (int i = from; i < to; i++) out[i] = (char) Math.max(left[i], right[i]);
            }
            default -> throw new AssertionError(operator);
        }
    }

    private static void combine(Operator operator, short[] left, short[] right, short[] out, int from, int to) {
        switch (operator) {
            case SUM -> {
                for (int i = from; i < to; i++) out[i] = (short) (left[i] + right[i]);
            }
            case PROD -> {
                for (int i = from; i < to; i++) out[i] = (short) (left[i] * right[i]);
            }
            case MIN -> {
                for (int i = from; i < to; i++) out[i] = (short) Math.min(left[i], right[i]);
            }
            case MAX -> {
                for (int i = from; i < to; i++) out[i] = (short) Math.max(left[i], right[i]);
            }
            default -> throw new AssertionError(operator);
        }
    }

    private static void combine(Operator operator, int[] left, int[] right, int[] out, int from, int to) {
        switch (operator) {
            case SUM -> {
                for (int i = from; i < to; i++) out[i] = left[i] + right[i];
            }
            case PROD -> {
                for (int i = from; i < to; i++) out[i] = left[i] * right[i];
            }
            case MIN -> {
                for (int i = from; i < to; i++) out[i] = Math.min(left[i], right[i]);
            }
            case MAX -> {
                for (int i = from; i < to; i++) out[i] = Math.max(left[i], right[i]);
            }
            default -> throw new AssertionError(operator);
        }
    }

    private static void combine(Operator operator, long[] left, long[] right, long[] out, int from, int to) {
        switch (operator) {
            case SUM -> {
                for (int i = from; i < to; i++) out[i] = left[i] + right[i];
            }
            case PROD -> {
                for (int i = from; i < to; i++) out[i] = left[i] * right[i];
            }
            case MIN -> {
                for (int i = from; i < to; i++) out[i] = Math.min(left[i], right[i]);
            }
            case MAX -> {
                for (int i = from; i < to; i++) out[i] = Math.max(left[i], right[i]);
            }
            default -> throw new AssertionError(operator);
        }
    }

    private static void combine(Operator operator, float[] left, float[] right, float[] out, int from, int to) {
        switch (operator) {
            case SUM -> {
                for (int i = from; i < to; i++) out[i] = left[i] + right[i];
            }
            case PROD -> {
                for (int i = from; i < to; i++) out[i] = left[i] * right[i];
            }
            case MIN -> {
                for (int i = from; i < to; i++) out[i] = Math.min(left[i], right[i]);
            }
            case MAX -> {
                for (int i = from; i < to; i++) out[i] = Math.max(left[i], right[i]);
            }
            default -> throw new AssertionError(operator);
        }
    }

    private static void combine(Operator operator, double[] left, double[] right, double[] out, int from, int to) {
        switch (operator) {
            case SUM -> {
                for (int i = from; i < to; i++) out[i] = left[i] + right[i];
            }
            case PROD -> {
                for (int i = from; i < to; i++) out[i] = left[i] * right[i];
            }
            case MIN -> {
                for (int i = from; i < to; i++) out[i] = Math.min(left[i], right[i]);
            }
            case MAX -> {
                for (int i = from; i < to; i++) out[i] = Math.max(left[i], right[i]);
            }
            default -> throw new AssertionError(operator);
        }
    }
}
