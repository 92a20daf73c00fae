package io.muster.arrow;

import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;

/**
 * A received Arrow batch, whose vectors use the shuffle's memory. It counts against its sender's budget until it is
 * closed, along with any vectors that were transferred out of it.
 */
public final class ArrowBatch implements AutoCloseable {
    private final int source;
    private final int partition;
    private final VectorSchemaRoot root;
    private final DictionaryProvider.MapDictionaryProvider dictionaries;

    ArrowBatch(
            int source, int partition, VectorSchemaRoot root, DictionaryProvider.MapDictionaryProvider dictionaries) {
        this.source = source;
        this.partition = partition;
        this.root = root;
        this.dictionaries = dictionaries;
    }

    /** The rank that wrote it. */
    public int source() {
        return source;
    }

    /** The partition that it was written to. */
    public int partition() {
        return partition;
    }

    /** The rows. They are valid until this or the joined communicator is closed. */
    public VectorSchemaRoot root() {
        return root;
    }

    /** The dictionaries of the rows' encoded fields, under the writer's ids. */
    public DictionaryProvider dictionaries() {
        return dictionaries;
    }

    /** Releases the rows and dictionaries. Any thread may call it. Closing again does nothing. */
    @Override
    public void close() {
        try (dictionaries) {
            root.close();
        }
    }
}
