package io.muster.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.math.BigDecimal;
import java.sql.Date;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.openhft.chronicle.bytes.Bytes;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.ObjectType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.CalendarInterval;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CodecTest {
    @ParameterizedTest
    @ValueSource(strings = {"", "\0", "värde", "ÿ\u0080", "€😀", "\ud83d", "a\ude00\ud83db", "\uffff"})
    void stringsKeepEveryChar(String text) {
        assertThat(roundTrip(Codec.strings(), text)).isEqualTo(text);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", "ä", "€"})
    @Tag("slow")
    void aStringMayBeVeryLong(String letter) {
        String text = letter.repeat(20_000_000);

        assertThat(roundTrip(Codec.strings(), text).equals(text)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 20_000_000})
    void anArrayMayHaveAnyLength(int length) {
        byte[] bytes = new byte[length];
        Arrays.fill(bytes, (byte) -7);

        assertThat(Arrays.mismatch(roundTrip(Codec.bytes(), bytes), bytes)).isEqualTo(-1);
    }

    @Test
    void aNullableCodecTellsNullFromEmpty() {
        assertThat(roundTrip(Codec.nullable(Codec.strings()), null)).isNull();
        assertThat(roundTrip(Codec.nullable(Codec.strings()), "")).isEmpty();
        assertThat(roundTrip(Codec.nullable(rows("a int")), null)).isNull();
    }

    @Test
    void theOtherCodecsRefuseNull() {
        for (Codec<?> codec : List.of(Codec.bytes(), Codec.longs(), Codec.strings(), rows("a int"))) {
            assertThatThrownBy(() -> codec.mostBytes(null)).hasMessageContaining("Codec.nullable");
            assertThatThrownBy(() -> codec.write(null, Bytes.allocateElasticOnHeap()))
                    .hasMessageContaining("Codec.nullable");
        }
    }

    static Stream<Arguments> values() {
        return Stream.of(
                arguments("void", null),
                arguments("boolean", true),
                arguments("boolean", false),
                arguments("tinyint", Byte.MIN_VALUE),
                arguments("smallint", Short.MIN_VALUE),
                arguments("int", Integer.MIN_VALUE),
                arguments("bigint", Long.MIN_VALUE),
                arguments("float", Float.NaN),
                arguments("double", -0.0),
                arguments("decimal(38,2)", new BigDecimal("-" + "9".repeat(36) + ".10")),
                arguments("decimal(3,0)", new BigDecimal(128)),
                arguments("string", "värde"),
                arguments("char(2)", "ab"),
                arguments("varchar(2)", "a"),
                arguments("binary", new byte[] {1, -1}),
                arguments("date", Date.valueOf("1500-02-28")),
                arguments("date", LocalDate.MIN),
                arguments("timestamp", Timestamp.valueOf("1969-12-31 23:59:59.123456789")),
                arguments("timestamp", Instant.ofEpochSecond(-1, 1)),
                arguments("timestamp_ntz", LocalDateTime.MAX),
                arguments("interval day to second", Duration.ofNanos(-1000)),
                arguments("interval year to month", Period.of(-1, -2, 0)),
                arguments("interval", new CalendarInterval(1, -2, 3)),
                arguments("struct<>", RowFactory.create()),
                arguments("struct<b: int, c: string>", RowFactory.create(1, null)));
    }

    @ParameterizedTest
    @MethodSource("values")
    void aFieldKeepsItsValueAndClass(String type, Object value) {
        Row row = roundTrip(rows("a " + type + ", missing " + type + ", last int"), RowFactory.create(value, null, 7));

        assertThat(row.<Object>getAs("a")).isEqualTo(value);
        assertThat(row.isNullAt(1)).isTrue();
        assertThat(row.getInt(2)).isEqualTo(7);
    }

    @Test
    void theTypesThatSpark4AddsAreCarriedOrRefused() {
        assumeFalse(System.getProperty("expected.spark.version").startsWith("3."));
        Row row = RowFactory.create(LocalTime.NOON, "Ab");

        assertThat(roundTrip(rows("a time, b string collate utf8_lcase"), row)).isEqualTo(row);
        assertThatThrownBy(() -> rows("a variant")).hasMessageContaining("the type variant of a.");
    }

    @Test
    void decimalsArriveAsJavasClass() {
        BigDecimal value = new BigDecimal("1.50");
        Row row = RowFactory.create(new scala.math.BigDecimal(value), Decimal.apply(value));

        assertThat(roundTrip(rows("a decimal(3,2), b decimal(3,2)"), row)).isEqualTo(RowFactory.create(value, value));
    }

    @Test
    void arraysArriveAsScalaSequences() {
        Codec<Row> codec = rows("a array<array<int>>");
        List<Object> arrays = Arrays.asList(new int[] {1}, new Integer[] {2, null}, List.of(), null);
        Row once = roundTrip(codec, RowFactory.create(arrays));

        assertThat(once.json()).isEqualTo("{\"a\":[[1],[2,null],[],null]}");
        assertThat(once.getList(0)).hasSize(4);
        assertThat(roundTrip(codec, once)).isEqualTo(once);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3, 100})
    void mapsArriveAsScalaMaps(int size) {
        Codec<Row> codec = rows("a map<int, struct<b: int>>");
        Map<Integer, Row> map = new HashMap<>();
        IntStream.range(0, size).forEach(key -> map.put(key, key == 1 ? null : RowFactory.create(-key)));
        Row once = roundTrip(codec, RowFactory.create(map));

        assertThat(new HashMap<>(once.getJavaMap(0))).isEqualTo(map);
        assertThat(roundTrip(codec, once)).isEqualTo(once);
    }

    @Test
    void anUnsupportedTypeIsRefusedAtOnce() {
        StructType inner = new StructType().add("b", DataTypes.createArrayType(new ObjectType(Thread.class)));

        assertThatThrownBy(() -> Codec.rows(new StructType().add("a", inner)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("the type object of a.b.element. Convert");
    }

    @Test
    void aRowThatDoesNotFitTheSchemaIsRefused() {
        Codec<Row> codec = rows("a struct<b: bigint>");

        assertThatThrownBy(() -> codec.mostBytes(RowFactory.create(null, null)))
                .hasMessageContaining("a row has 2 fields, but struct<a:struct<b:bigint>> has 1.");
        assertThatThrownBy(() -> codec.mostBytes(RowFactory.create(RowFactory.create(1))))
                .hasMessageContaining("a.b holds a java.lang.Integer, but its type bigint takes java.lang.Long.");
    }

    @Test
    void anArrayIsFoundAtAnyDepthOfAKey() {
        Row binary = RowFactory.create(Map.of(1, List.of(new byte[1])));
        Row text = RowFactory.create(Map.of(1, List.of("a")));

        assertThat(List.of(binary, roundTrip(rows("a map<int, array<binary>>"), binary)))
                .allMatch(RowCodec::holdsArray);
        assertThat(List.of(text, roundTrip(rows("a map<int, array<string>>"), text)))
                .noneMatch(RowCodec::holdsArray);
    }

    private static Codec<Row> rows(String schema) {
        return Codec.rows(StructType.fromDDL(schema));
    }

    /** As in a task: the codec has been serialized, and it gets only the bytes that it asked for, off the heap. */
    private static <T> T roundTrip(Codec<T> original, T value) {
        Codec<T> codec = SerializationUtils.clone(original);
        long mostBytes = codec.mostBytes(value);
        Bytes<?> bytes = Bytes.allocateDirect(mostBytes);
        try {
            codec.write(value, bytes.writeLimit(mostBytes));
            T copy = codec.read(bytes);
            assertThat(bytes.readRemaining()).isZero();
            return copy;
        } finally {
            bytes.releaseLast();
        }
    }
}
