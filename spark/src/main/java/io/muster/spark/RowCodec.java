package io.muster.spark;

import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import net.openhft.chronicle.bytes.BytesIn;
import net.openhft.chronicle.bytes.BytesOut;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** The codec of rows with one schema. Only the schema is serialized; each task derives the formats from it. */
final class RowCodec implements Codec<Row> {
    private static final long serialVersionUID = 1L;

    private final StructType schema;
    private final transient SqlFormat<Row> format;

    private RowCodec(StructType schema) {
        this.schema = schema;
        format = SqlFormats.struct(schema, "");
    }

    static Codec<Row> of(StructType schema) {
        return new RowCodec(Objects.requireNonNull(schema, "schema"));
    }

    /** Whether the hash code of a row, or of a value in one, depends on the identity of an array. */
    static boolean holdsArray(@Nullable Object value) {
        if (value instanceof Row row) {
            for (int index = 0; index < row.length(); index++) {
                if (holdsArray(row.get(index))) {
                    return true;
                }
            }
            return false;
        }
        if (value instanceof Tuple2<?, ?> entry) {
            return holdsArray(entry._1()) || holdsArray(entry._2());
        }
        if (value instanceof scala.collection.Iterable<?> elements) {
            return elements.exists(RowCodec::holdsArray);
        }
        if (value instanceof Collection<?> elements) {
            return elements.stream().anyMatch(RowCodec::holdsArray);
        }
        if (value instanceof Map<?, ?> map) {
            return holdsArray(map.keySet()) || holdsArray(map.values());
        }
        return value != null && value.getClass().isArray();
    }

    @Override
    public long mostBytes(Row row) {
        return format.sizer().applyAsLong(Codecs.refuseNull(row, "rows"));
    }

    @Override
    public void write(Row row, BytesOut<?> out) {
        format.writer().accept(out, Codecs.refuseNull(row, "rows"));
    }

    @Override
    public Row read(BytesIn<?> in) {
        return (Row) format.reader().apply(in);
    }

    private Object readResolve() {
        return new RowCodec(schema);
    }
}
