package io.muster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The edges of the kernels. Every op and type is compared with a serial reference by the tests of whole calls. */
class ReductionsTest {
    private final Reductions reductions = new Reductions();

    @Test
    void sumsEveryLengthIntoEitherOperand() {
        for (int count : new int[] {0, 1, 3, 4, 5, 32, 33, 1024, 1025, 3000}) {
            int[] ints = IntStream.range(0, count).toArray();
            long[] longs = LongStream.range(0, count).toArray();
            combine(Op.SUM, Span.of(ints), Span.of(ints.clone()), Span.of(ints));
            combine(Op.SUM, Span.of(longs.clone()), Span.of(longs), Span.of(longs));
            assertThat(ints).isEqualTo(IntStream.range(0, count).map(i -> 2 * i).toArray());
            assertThat(longs)
                    .isEqualTo(LongStream.range(0, count).map(i -> 2 * i).toArray());
        }
    }

    @Test
    void operandsMayLieAnywhere() {
        int count = 1500;
        List<Supplier<Span>> places = List.of(
                () -> Span.of(new double[count]),
                () -> Span.of(new double[count + 3]).slice(3, count),
                () -> Span.of(new long[count]).as(Type.DOUBLE),
                () -> Span.allocate(Type.DOUBLE, count));
        for (Supplier<Span> leftPlace : places) {
            for (Supplier<Span> rightPlace : places) {
                for (int target = -2; target < places.size(); target++) {
                    Span left = leftPlace.get();
                    Span right = rightPlace.get();
                    Span out = target == -2
                            ? left
                            : target == -1 ? right : places.get(target).get();
                    for (int i = 0; i < count; i++) {
                        left.setDouble(i, i);
                        right.setDouble(i, i + 0.5);
                    }
                    combine(Op.PROD, left, right, out);
                    assertThat(IntStream.range(0, count)).allMatch(i -> out.getDouble(i) == i * (i + 0.5));
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"BYTE", "CHAR", "SHORT", "INT", "LONG"})
    void anyOneBitMakesItsOwnElementTrue(Type type) {
        int bytes = 11 * type.bytes();
        for (int bit = 0; bit < bytes * Byte.SIZE; bit++) {
            byte[] operand = new byte[bytes];
            operand[bit / Byte.SIZE] = (byte) (1 << (bit % Byte.SIZE));
            byte[] expected = new byte[bytes];
            expected[bit / Byte.SIZE / type.bytes() * type.bytes()] = 1;
            Span values = Span.of(operand).as(type);
            combine(Op.LOR, values, Span.of(new byte[bytes]).as(type), values);
            assertThat(operand).isEqualTo(expected);
        }
    }

    @Test
    void bothLocationOpsPassNanOnWithItsLeastIndex() {
        double nan = Double.NaN;
        Span left = Span.of(new double[] {nan, 5, 1, 0, nan, 7, nan, 1});
        Span right = Span.of(new double[] {1, 0, nan, 5, nan, 2, -nan, 2});
        for (Op op : List.of(Op.MINLOC, Op.MAXLOC)) {
            double[] doubles = new double[8];
            combine(op, left, right, Span.of(doubles));
            assertThat(doubles).containsExactly(nan, 5, nan, 5, nan, 2, nan, 1);

            float[] floats = {Float.NEGATIVE_INFINITY, 0};
            combine(op, Span.of(floats), Span.of(new float[] {Float.NaN, 3}), Span.of(floats));
            assertThat(floats).containsExactly(Float.NaN, 3);
        }
    }

    @Test
    void charsAreUnsigned() {
        char[] result = new char[1];
        combine(Op.MAX, Span.of(new char[] {1}), Span.of(new char[] {0xffff}), Span.of(result));
        assertThat(result[0]).isEqualTo((char) 0xffff);
    }

    @Test
    void equalValuesGiveTheLeastIndex() {
        double[] result = new double[4];
        combine(Op.MAXLOC, Span.of(new double[] {-1, 7, -3, 0}), Span.of(new double[] {-1, 2, -2, 9}), Span.of(result));
        assertThat(result).containsExactly(-1, 2, -2, 9);
    }

    @Test
    void aUsersOpGetsWholeRecordsAndTheLeftOperandFirst() {
        Op firstOfLeft = Op.ofRecords(3, (left, right, result) -> {
            assertThat(result.count() % 3).isZero();
            result.copyFrom(right);
            for (long i = 0; i < result.count(); i += 3) {
                result.setInt(i, left.getInt(i));
            }
        });
        int[] values = IntStream.range(0, 3 * 777).toArray();
        combine(firstOfLeft, Span.of(values), Span.of(new int[values.length]), Span.of(values));
        assertThat(values)
                .isEqualTo(IntStream.range(0, values.length)
                        .map(i -> i % 3 == 0 ? i : 0)
                        .toArray());
    }

    @Test
    void anOpThatThrowsLeavesTheTargetAlone() {
        long[] values = {6, 6};
        Op divide = Op.ofLongs((a, b) -> a / b);
        assertThatThrownBy(() -> combine(divide, Span.of(values), Span.of(new long[] {2, 0}), Span.of(values)))
                .hasCauseInstanceOf(ArithmeticException.class);
        assertThat(values).containsExactly(6, 6);
    }

    @Test
    void refusesTypesThatAnOpCannotCombine() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> reductions.of(Op.BAND, Type.DOUBLE))
                .withMessage("BAND combines integers, not DOUBLE.");
        assertThatIllegalArgumentException().isThrownBy(() -> reductions.of(Op.SUM, Type.BOOLEAN));
        assertThatIllegalArgumentException().isThrownBy(() -> reductions.of(Op.ofLongs(Long::sum), Type.INT));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> reductions.of(Op.ofRecords(1 << 30, (a, b, c) -> {}), Type.INT));
    }

    private void combine(Op op, Span left, Span right, Span target) {
        reductions
                .of(op, left.type)
                .combine(left.base, left.address, right.base, right.address, target.base, target.address, target.bytes);
    }
}
