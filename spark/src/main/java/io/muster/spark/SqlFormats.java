package io.muster.spark;

import static io.muster.spark.SqlFormat.fixed;

import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import net.openhft.chronicle.bytes.BytesIn;
import net.openhft.chronicle.bytes.BytesOut;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.GenericRowWithSchema;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The formats of one place in a schema: a field, an array's elements, or a map's keys or values. Spark allows several
 * Java classes for some SQL types, so each value begins with a byte: 0 for null, or else the number of its format.
 */
final class SqlFormats {
    private static final SqlFormat<BigDecimal> DECIMAL = new SqlFormat<>(
            BigDecimal.class,
            value -> 2L * Integer.BYTES + value.unscaledValue().bitLength() / Byte.SIZE + 1,
            (out, value) -> {
                Codec.bytes().write(value.unscaledValue().toByteArray(), out);
                out.writeInt(value.scale());
            },
            in -> new BigDecimal(new BigInteger(Codec.bytes().read(in)), in.readInt()));

    private static final List<Class<?>> ARRAY_CLASSES = List.of(
            Object[].class,
            boolean[].class,
            byte[].class,
            short[].class,
            int[].class,
            long[].class,
            float[].class,
            double[].class);

    private final DataType type;
    private final String path;
    private final List<SqlFormat<?>> formats;

    private SqlFormats(DataType type, String path) {
        this.type = type;
        this.path = path;
        formats = formatsOf(type, path);
    }

    /** The format of a struct. The path of the outermost one is empty. */
    static SqlFormat<Row> struct(StructType schema, String path) {
        SqlFormats[] fields = Arrays.stream(schema.fields())
                .map(field -> new SqlFormats(field.dataType(), (path.isEmpty() ? "" : path + ".") + field.name()))
                .toArray(SqlFormats[]::new);
        return new SqlFormat<>(
                Row.class,
                row -> {
                    checkLength(row, schema, path);
                    long bytes = 0;
                    for (int index = 0; index < fields.length; index++) {
                        bytes += fields[index].mostBytes(row.get(index));
                    }
                    return bytes;
                },
                (out, row) -> {
                    checkLength(row, schema, path);
                    for (int index = 0; index < fields.length; index++) {
                        fields[index].write(row.get(index), out);
                    }
                },
                in -> {
                    @Nullable Object[] values = new Object[fields.length];
                    for (int index = 0; index < fields.length; index++) {
                        values[index] = fields[index].read(in);
                    }
                    return new GenericRowWithSchema(values, schema);
                });
    }

    private static void checkLength(Row row, StructType schema, String path) {
        if (row.length() != schema.length()) {
            throw new IllegalArgumentException((path.isEmpty() ? "a row" : "the row in " + path) + " has "
                    + row.length() + " fields, but " + schema.catalogString() + " has " + schema.length()
                    + ". Give Codec.rows the schema of the rows.");
        }
    }

    private long mostBytes(@Nullable Object value) {
        return 1 + (value == null ? 0 : formats.get(indexOfFormat(value)).mostBytes(value));
    }

    private void write(@Nullable Object value, BytesOut<?> out) {
        if (value == null) {
            out.writeByte((byte) 0);
        } else {
            int index = indexOfFormat(value);
            out.writeByte((byte) (index + 1));
            formats.get(index).write(value, out);
        }
    }

    private @Nullable Object read(BytesIn<?> in) {
        int number = in.readByte();
        return number == 0 ? null : formats.get(number - 1).reader().apply(in);
    }

    private int indexOfFormat(Object value) {
        for (int index = 0; index < formats.size(); index++) {
            if (formats.get(index).type().isInstance(value)) {
                return index;
            }
        }
        String classes =
                formats.stream().map(format -> format.type().getTypeName()).collect(Collectors.joining(" or "));
        throw new IllegalArgumentException(path + " holds a " + value.getClass().getTypeName() + ", but its type "
                + type.catalogString() + " takes " + (classes.isEmpty() ? "only null" : classes)
                + ". Convert the value, or give Codec.rows the schema of the rows.");
    }

    private static List<SqlFormat<?>> formatsOf(DataType type, String path) {
        if (type instanceof StructType struct) {
            return List.of(struct(struct, path));
        }
        if (type instanceof ArrayType array) {
            return arrays(new SqlFormats(array.elementType(), path + ".element"));
        }
        if (type instanceof MapType map) {
            return maps(new SqlFormats(map.keyType(), path + ".key"), new SqlFormats(map.valueType(), path + ".value"));
        }
        // By name, because Spark 3.5 lacks some of these classes. That of a Scala object ends in a dollar sign.
        return switch (type.getClass().getName().replaceAll("^org\\.apache\\.spark\\.sql\\.types\\.|\\$$", "")) {
            case "NullType" -> List.of();
            case "BooleanType" -> List.of(fixed(Boolean.class, 1, BytesOut::writeBoolean, BytesIn::readBoolean));
            case "ByteType" -> List.of(fixed(Byte.class, 1, (out, value) -> out.writeByte(value), BytesIn::readByte));
            case "ShortType" -> List.of(fixed(Short.class, Short.BYTES, BytesOut::writeShort, BytesIn::readShort));
            case "IntegerType" -> List.of(fixed(Integer.class, Integer.BYTES, BytesOut::writeInt, BytesIn::readInt));
            case "LongType" -> List.of(SqlFormat.of(Long.class, Codec.longs()));
            case "FloatType" -> List.of(fixed(Float.class, Float.BYTES, BytesOut::writeFloat, BytesIn::readFloat));
            case "DoubleType" -> List.of(fixed(Double.class, Double.BYTES, BytesOut::writeDouble, BytesIn::readDouble));
            case "DecimalType" ->
                List.of(
                        DECIMAL,
                        DECIMAL.from(scala.math.BigDecimal.class, scala.math.BigDecimal::bigDecimal),
                        DECIMAL.from(Decimal.class, Decimal::toJavaBigDecimal));
            case "StringType", "CharType", "VarcharType" -> List.of(SqlFormat.of(String.class, Codec.strings()));
            case "BinaryType" -> List.of(SqlFormat.of(byte[].class, Codec.bytes()));
            case "DateType" -> List.of(TimeFormats.DATE, TimeFormats.LOCAL_DATE);
            case "TimeType" -> List.of(TimeFormats.LOCAL_TIME);
            case "TimestampType" -> List.of(TimeFormats.TIMESTAMP, TimeFormats.INSTANT);
            case "TimestampNTZType" -> List.of(TimeFormats.LOCAL_DATE_TIME);
            case "DayTimeIntervalType" -> List.of(TimeFormats.DURATION);
            case "YearMonthIntervalType" -> List.of(TimeFormats.PERIOD);
            case "CalendarIntervalType" -> List.of(TimeFormats.CALENDAR_INTERVAL);
            default ->
                throw new IllegalArgumentException("Codec.rows does not support the type " + type.typeName() + " of "
                        + path + ". Convert that column to an ordinary SQL type, or write a Codec of your own.");
        };
    }

    private static List<SqlFormat<?>> arrays(SqlFormats elements) {
        SqlFormat<Object[]> format = sequence(ScalaCollections::seqOf, elements);
        List<SqlFormat<?>> formats = new ArrayList<>();
        formats.add(format.from(scala.collection.Seq.class, SqlFormats::elementsOfSeq));
        formats.add(format.from(Collection.class, SqlFormats::elementsOfCollection));
        ARRAY_CLASSES.forEach(type -> formats.add(format.from(type, SqlFormats::elementsOfArray)));
        return formats;
    }

    private static List<SqlFormat<?>> maps(SqlFormats keys, SqlFormats values) {
        SqlFormat<Object[]> format = sequence(ScalaCollections::mapOf, keys, values);
        return List.of(
                format.from(scala.collection.Map.class, SqlFormats::entriesOfScalaMap),
                format.from(Map.class, SqlFormats::entriesOfJavaMap));
    }

    /** A count and that many values, which take the given formats in turn. A map is key, value, key, value. */
    private static SqlFormat<Object[]> sequence(Function<Object[], Object> collect, SqlFormats... cycle) {
        return new SqlFormat<>(
                Object[].class,
                values -> {
                    long bytes = Integer.BYTES;
                    for (int index = 0; index < values.length; index++) {
                        bytes += cycle[index % cycle.length].mostBytes(values[index]);
                    }
                    return bytes;
                },
                (out, values) -> {
                    out.writeInt(values.length);
                    for (int index = 0; index < values.length; index++) {
                        cycle[index % cycle.length].write(values[index], out);
                    }
                },
                in -> {
                    Object[] values = new Object[in.readInt()];
                    Arrays.setAll(values, index -> cycle[index % cycle.length].read(in));
                    return collect.apply(values);
                });
    }

    private static Object[] elementsOfCollection(Collection<?> items) {
        return items.toArray();
    }

    private static Object[] elementsOfSeq(scala.collection.Seq<?> seq) {
        Object[] elements = new Object[seq.size()];
        scala.collection.Iterator<?> iterator = seq.iterator();
        Arrays.setAll(elements, index -> iterator.next());
        return elements;
    }

    private static Object[] elementsOfArray(Object array) {
        Object[] elements = new Object[Array.getLength(array)];
        Arrays.setAll(elements, index -> Array.get(array, index));
        return elements;
    }

    private static Object[] entriesOfScalaMap(scala.collection.Map<?, ?> map) {
        List<@Nullable Object> entries = new ArrayList<>();
        ScalaCollections.asJava(map.iterator()).forEachRemaining(entry -> {
            entries.add(entry._1());
            entries.add(entry._2());
        });
        return entries.toArray();
    }

    private static Object[] entriesOfJavaMap(Map<?, ?> map) {
        List<@Nullable Object> entries = new ArrayList<>();
        map.forEach((key, value) -> {
            entries.add(key);
            entries.add(value);
        });
        return entries.toArray();
    }
}
