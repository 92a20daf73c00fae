package io.muster.arrow;

import io.muster.Span;
import io.muster.Type;
import io.muster.shuffle.Batch;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.agrona.BufferUtil;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.ForeignAllocation;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.message.ArrowDictionaryBatch;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.arrow.vector.util.DictionaryUtility;

/** Loads an IPC stream into vectors that point into it. Arrow's own stream reader would copy each body. */
final class IpcDecoder {
    /** Before each message: a continuation marker, and the length of its metadata. */
    private static final int PREFIX_BYTES = 8;

    private final Batch batch;
    private final Span data;
    private long position;

    private IpcDecoder(Batch batch) {
        this.batch = batch;
        data = batch.data();
    }

    /** Takes the batch over, and closes it if it throws. */
    static ArrowBatch decode(Batch batch, BufferAllocator allocator) {
        try {
            return new IpcDecoder(batch).decode(allocator);
        } catch (RuntimeException | Error e) {
            batch.close();
            throw e;
        }
    }

    private ArrowBatch decode(BufferAllocator allocator) {
        Schema sent = MessageSerializer.deserializeSchema(nextMessage());
        Map<Long, Dictionary> dictionaries = new HashMap<>();
        List<Field> fields = new ArrayList<>();
        sent.getFields().forEach(field -> fields.add(DictionaryUtility.toMemoryFormat(field, allocator, dictionaries)));
        DictionaryProvider.MapDictionaryProvider provider = new DictionaryProvider.MapDictionaryProvider();
        dictionaries.values().forEach(provider::put);
        VectorSchemaRoot root = VectorSchemaRoot.create(new Schema(fields, sent.getCustomMetadata()), allocator);
        ArrowBatch rows = new ArrowBatch(batch.source(), batch.partition(), root, provider);
        try (ArrowBuf whole = allocator.wrapForeignAllocation(new Loan(batch))) {
            while (position < data.bytes()) {
                loadNext(whole, rows);
            }
            return rows;
        } catch (IOException e) {
            rows.close();
            throw (IllegalArgumentException) notArrow().initCause(e);
        } catch (RuntimeException | Error e) {
            rows.close();
            throw e;
        }
    }

    private void loadNext(ArrowBuf whole, ArrowBatch rows) throws IOException {
        Message message = nextMessage();
        ArrowBuf body = whole.slice(position, message.bodyLength());
        position += message.bodyLength();
        // Deserializing releases the body once.
        body.getReferenceManager().retain();
        if (message.headerType() == MessageHeader.DictionaryBatch) {
            try (ArrowDictionaryBatch values = MessageSerializer.deserializeDictionaryBatch(message, body)) {
                Dictionary dictionary =
                        Objects.requireNonNull(rows.dictionaries().lookup(values.getDictionaryId()));
                new VectorLoader(VectorSchemaRoot.of(dictionary.getVector())).load(values.getDictionary());
            }
        } else {
            try (ArrowRecordBatch columns = MessageSerializer.deserializeRecordBatch(message, body)) {
                new VectorLoader(rows.root()).load(columns);
            }
        }
    }

    private Message nextMessage() {
        ByteBuffer prefix = copyNext(PREFIX_BYTES);
        if (prefix.getInt() != MessageSerializer.IPC_CONTINUATION_TOKEN) {
            throw notArrow();
        }
        return Message.getRootAsMessage(copyNext(prefix.getInt()));
    }

    private ByteBuffer copyNext(int bytes) {
        if (bytes <= 0 || bytes > data.bytes() - position) {
            throw notArrow();
        }
        ByteBuffer copy = ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
        Span.of(copy, Type.BYTE).copyFrom(data.slice(position, bytes));
        position += bytes;
        return copy;
    }

    private IllegalArgumentException notArrow() {
        return new IllegalArgumentException("the record of " + data.bytes() + " bytes that rank " + batch.source()
                + " wrote to partition " + batch.partition()
                + " is not an Arrow batch. Write all of this shuffle's records with ArrowShuffle.");
    }

    /** It keeps the batch reachable, and so its address valid, for as long as Arrow has a buffer in it. */
    private static final class Loan extends ForeignAllocation {
        private final Batch batch;

        Loan(Batch batch) {
            super(
                    batch.data().bytes(),
                    BufferUtil.address(batch.data().slice(0, 1).asByteBuffer()));
            this.batch = batch;
        }

        @Override
        protected void release0() {
            batch.close();
        }
    }
}
