package io.muster.internal.reduce;

/** {@code left[i] = left[i] op right[i]}, spelt out per type and op because only such loops are vectorised. */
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

    /** Combines two arrays from {@link #newArray}. The bitwise ops exist for bytes only. */
    static void combine(Operator operator, Element element, Object left, Object right, int count) {
        switch (element) {
            case BOOLEAN, BYTE -> combine(operator, (byte[]) left, (byte[]) right, count);
            case CHAR -> combine(operator, (char[]) left, (char[]) right, count);
            case SHORT -> combine(operator, (short[]) left, (short[]) right, count);
            case INT -> combine(operator, (int[]) left, (int[]) right, count);
            case LONG -> combine(operator, (long[]) left, (long[]) right, count);
            case FLOAT -> combine(operator, (float[]) left, (float[]) right, count);
            case DOUBLE -> combine(operator, (double[]) left, (double[]) right, count);
        }
    }

    private static void combine(Operator operator, byte[] left, byte[] right, int count) {
        switch (operator) {
            case SUM -> {
                for (int i = 0; i < count; i++) left[i] = (byte) (left[i] + right[i]);
            }
            case PROD -> {
                for (int i = 0; i < count; i++) left[i] = (byte) (left[i] * right[i]);
            }
            case MIN -> {
                for (int i = 0; i < count; i++) left[i] = (byte) Math.min(left[i], right[i]);
            }
            case MAX -> {
                for (int i = 0; i < count; i++) left[i] = (byte) Math.max(left[i], right[i]);
            }
            case BAND -> {
                for (int i = 0; i < count; i++) left[i] = (byte) (left[i] & right[i]);
            }
            case BOR -> {
                for (int i = 0; i < count; i++) left[i] = (byte) (left[i] | right[i]);
            }
            case BXOR -> {
                for (int i = 0; i < count; i++) left[i] = (byte) (left[i] ^ right[i]);
            }
            default -> throw new AssertionError(operator);
        }
    }

    private static void combine(Operator operator, char[] left, char[] right, int count) {
        switch (operator) {
            case SUM -> {
                for (int i = 0; i < count; i++) left[i] = (char) (left[i] + right[i]);
            }
            case PROD -> {
                for (int i = 0; i < count; i++) left[i] = (char) (left[i] * right[i]);
            }
            case MIN -> {
                for (int i = 0; i < count; i++) left[i] = (char) Math.min(left[i], right[i]);
            }
            case MAX -> {
                for (int i = 0; i < count; i++) left[i] = (char) Math.max(left[i], right[i]);
            }
            default -> throw new AssertionError(operator);
        }
    }

    private static void combine(Operator operator, short[] left, short[] right, int count) {
        switch (operator) {
            case SUM -> {
                for (int i = 0; i < count; i++) left[i] = (short) (left[i] + right[i]);
            }
            case PROD -> {
                for (int i = 0; i < count; i++) left[i] = (short) (left[i] * right[i]);
            }
            case MIN -> {
                for (int i = 0; i < count; i++) left[i] = (short) Math.min(left[i], right[i]);
            }
            case MAX -> {
                for (int i = 0; i < count; i++) left[i] = (short) Math.max(left[i], right[i]);
            }
            default -> throw new AssertionError(operator);
        }
    }

    private static void combine(Operator operator, int[] left, int[] right, int count) {
        switch (operator) {
            case SUM -> {
                for (int i = 0; i < count; i++) left[i] = left[i] + right[i];
            }
            case PROD -> {
                for (int i = 0; i < count; i++) left[i] = left[i] * right[i];
            }
            case MIN -> {
                for (int i = 0; i < count; i++) left[i] = Math.min(left[i], right[i]);
            }
            case MAX -> {
                for (int i = 0; i < count; i++) left[i] = Math.max(left[i], right[i]);
            }
            default -> throw new AssertionError(operator);
        }
    }

    private static void combine(Operator operator, long[] left, long[] right, int count) {
        switch (operator) {
            case SUM -> {
                for (int i = 0; i < count; i++) left[i] = left[i] + right[i];
            }
            case PROD -> {
                for (int i = 0; i < count; i++) left[i] = left[i] * right[i];
            }
            case MIN -> {
                for (int i = 0; i < count; i++) left[i] = Math.min(left[i], right[i]);
            }
            case MAX -> {
                for (int i = 0; i < count; i++) left[i] = Math.max(left[i], right[i]);
            }
            default -> throw new AssertionError(operator);
        }
    }

    private static void combine(Operator operator, float[] left, float[] right, int count) {
        switch (operator) {
            case SUM -> {
                for (int i = 0; i < count; i++) left[i] = left[i] + right[i];
            }
            case PROD -> {
                for (int i = 0; i < count; i++) left[i] = left[i] * right[i];
            }
            case MIN -> {
                for (int i = 0; i < count; i++) left[i] = Math.min(left[i], right[i]);
            }
            case MAX -> {
                for (int i = 0; i < count; i++) left[i] = Math.max(left[i], right[i]);
            }
            default -> throw new AssertionError(operator);
        }
    }

    private static void combine(Operator operator, double[] left, double[] right, int count) {
        switch (operator) {
            case SUM -> {
                for (int i = 0; i < count; i++) left[i] = left[i] + right[i];
            }
            case PROD -> {
                for (int i = 0; i < count; i++) left[i] = left[i] * right[i];
            }
            case MIN -> {
                for (int i = 0; i < count; i++) left[i] = Math.min(left[i], right[i]);
            }
            case MAX -> {
                for (int i = 0; i < count; i++) left[i] = Math.max(left[i], right[i]);
            }
            default -> throw new AssertionError(operator);
        }
    }
}
