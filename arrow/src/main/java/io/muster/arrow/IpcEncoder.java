package io.muster.arrow;

import io.muster.Span;
import io.muster.Type;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowDictionaryBatch;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.arrow.vector.util.DictionaryUtility;
import org.jspecify.annotations.Nullable;

/**
 * Some rows as an IPC stream, whose length is known before it is written. Arrow's own stream writer would copy each
 * dictionary once more, to notice when it changes.
 */
final class IpcEncoder implements AutoCloseable {
    private final Schema schema;
    private final List<ArrowDictionaryBatch> dictionaries = new ArrayList<>();
    private final ArrowRecordBatch rows;

    IpcEncoder(VectorSchemaRoot root, DictionaryProvider provider) {
        Set<Long> used = new TreeSet<>();
        List<Field> fields = root.getSchema().getFields().stream()
                .map(field -> toMessageFormat(field, provider, used))
                .toList();
        schema = new Schema(fields, root.getSchema().getCustomMetadata());
        rows = new VectorUnloader(root).getRecordBatch();
        for (long id : used) {
            VectorSchemaRoot values = VectorSchemaRoot.of(provider.lookup(id).getVector());
            dictionaries.add(new ArrowDictionaryBatch(id, new VectorUnloader(values).getRecordBatch(), false));
        }
    }

    long bytes() {
        return writeTo(null);
    }

    /** Without a target, it only counts. */
    long writeTo(@Nullable Span target) {
        WriteChannel channel = new WriteChannel(new Sink(target));
        try {
            MessageSerializer.serialize(channel, schema);
            for (ArrowDictionaryBatch dictionary : dictionaries) {
                MessageSerializer.serialize(channel, dictionary);
            }
            MessageSerializer.serialize(channel, rows);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return channel.getCurrentPosition();
    }

    @Override
    public void close() {
        dictionaries.forEach(ArrowDictionaryBatch::close);
        rows.close();
    }

    private static Field toMessageFormat(Field field, DictionaryProvider provider, Set<Long> used) {
        try {
            return DictionaryUtility.toMessageFormat(field, provider, used);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "cannot write the field " + field.getName() + ": " + e.getMessage()
                            + ". Pass a DictionaryProvider that has it.",
                    e);
        }
    }

    private static final class Sink implements WritableByteChannel {
        private final @Nullable Span target;
        private long position;

        Sink(@Nullable Span target) {
            this.target = target;
        }

        @Override
        public int write(ByteBuffer source) {
            int bytes = source.remaining();
            if (target != null) {
                target.slice(position, bytes).copyFrom(Span.of(source, Type.BYTE));
            }
            position += bytes;
            source.position(source.limit());
            return bytes;
        }

        @Override
        public boolean isOpen() {
            return true;
        }

        @Override
        public void close() {
            // The span is the writer's.
        }
    }
}
