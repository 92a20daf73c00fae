package io.muster.mpi.internal;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where the bytes of one item of a datatype lie. All figures are bytes from the item's origin. */
public final class TypeMap {
    /** In the order in which they travel. */
    public final List<Run> runs;

    public final long size;
    public final long lowerBound;
    public final long extent;
    public final long trueLowerBound;
    public final long trueExtent;

    /** Whether items lie in memory just as they travel, and so need no packing. */
    public final boolean dense;

    /** The one predefined type that it is built of, if there is just one. */
    public final @Nullable BasicType basic;

    private final int alignment;

    /** Whether the bounds were given, in which case they alone count in the types built of this. */
    private final boolean resized;

    private TypeMap(
            List<Run> runs, long lowerBound, long extent, int alignment, boolean resized, @Nullable BasicType basic) {
        this.runs = List.copyOf(runs);
        this.lowerBound = lowerBound;
        this.extent = extent;
        this.alignment = alignment;
        this.resized = resized;
        this.basic = basic;
        long bytes = 0;
        boolean gapless = true;
        for (Run run : runs) {
            gapless &= run.offset == bytes;
            bytes += run.bytes;
        }
        size = bytes;
        dense = gapless && size == extent;
        trueLowerBound = runs.stream().mapToLong(Run::offset).min().orElse(0);
        trueExtent = runs.stream().mapToLong(Run::end).max().orElse(0) - trueLowerBound;
    }

    /** Pairs are laid out as a C compiler would. */
    public static TypeMap of(BasicType basic) {
        int width = basic.value.bytes();
        if (basic.isPair) {
            int half = Math.max(width, Integer.BYTES);
            List<Run> runs = List.of(new Run(0, width, width), new Run(half, Integer.BYTES, Integer.BYTES));
            return new TypeMap(runs, 0, 2L * half, half, false, basic);
        }
        int size = basic.isComplex() || basic.isTwin() ? 2 * width : width;
        return new TypeMap(List.of(new Run(0, size, basic.isTwin() ? width : size)), 0, size, width, false, basic);
    }

    /** Equal blocks of items, whose starts lie so many bytes apart. */
    public static TypeMap strided(int count, int blockLength, long strideBytes, TypeMap item) {
        PendingError.checkCount(count);
        checkBlockLength(blockLength);
        Builder builder = new Builder();
        for (int block = 0; block < count; block++) {
            builder.add(block * strideBytes, blockLength, item);
        }
        return builder.build();
    }

    /** Blocks of a type each, at displacements in units of so many bytes. */
    public static TypeMap listed(int[] lengths, int[] displacements, long unit, List<TypeMap> items) {
        if (displacements.length < lengths.length || items.size() < lengths.length) {
            throw new PendingError(
                    PendingError.ERR_ARG, "each of the " + lengths.length + " blocks needs a displacement and a type.");
        }
        Builder builder = new Builder();
        for (int block = 0; block < lengths.length; block++) {
            checkBlockLength(lengths[block]);
            builder.add(displacements[block] * unit, lengths[block], items.get(block));
        }
        return builder.build();
    }

    private static void checkBlockLength(int length) {
        if (length < 0) {
            throw new PendingError(
                    PendingError.ERR_ARG, "a block's length is " + length + ", but lengths are 0 or more.");
        }
    }

    public TypeMap resized(long newLowerBound, long newExtent) {
        return new TypeMap(runs, newLowerBound, newExtent, alignment, true, basic);
    }

    /** Whether some items have bytes below the first one's origin. */
    public boolean reachesBack() {
        return trueLowerBound < 0 || extent < 0;
    }

    /** How many items so many bytes of a message hold, or UNDEFINED if they end inside one. */
    public long itemsIn(long bytes) {
        return size == 0 ? 0 : bytes % size == 0 ? bytes / size : Groups.UNDEFINED;
    }

    /** How many basic elements so many bytes of a message hold, or UNDEFINED if they end inside one. */
    public long elementsIn(long bytes) {
        if (size == 0) {
            return 0;
        }
        long elements = bytes / size * elementsPerItem();
        long left = bytes % size;
        for (Run run : runs) {
            long taken = Math.min(left, run.bytes);
            if (taken % run.elementBytes != 0) {
                return Groups.UNDEFINED;
            }
            elements += taken / run.elementBytes;
            left -= taken;
        }
        return elements;
    }

    /** The inverse of {@link #elementsIn}. */
    public long bytesOf(long elements) {
        if (size == 0) {
            return 0;
        }
        long bytes = elements / elementsPerItem() * size;
        long left = elements % elementsPerItem();
        for (Run run : runs) {
            long taken = Math.min(left, run.elements());
            bytes += taken * run.elementBytes;
            left -= taken;
        }
        return bytes;
    }

    private long elementsPerItem() {
        return runs.stream().mapToLong(Run::elements).sum();
    }

    /** Elements of one size that follow each other without a gap. */
    public record Run(long offset, long bytes, int elementBytes) {
        long end() {
            return offset + bytes;
        }

        long elements() {
            return bytes / elementBytes;
        }
    }

    /** Puts a map together from blocks of others. */
    private static final class Builder {
        private final List<Run> runs = new ArrayList<>();
        private final Set<@Nullable BasicType> basics = new HashSet<>();
        private long lower = Long.MAX_VALUE;
        private long upper = Long.MIN_VALUE;
        private int alignment = 1;
        private boolean resized;

        void add(long offset, int count, TypeMap item) {
            if (count == 0 || (item.size == 0 && !item.resized)) {
                return;
            }
            basics.add(item.basic);
            alignment = Math.max(alignment, item.alignment);
            widen(offset, (count - 1) * item.extent, item);
            if (item.dense && item.runs.size() == 1) {
                append(offset, count * item.size, item.runs.get(0).elementBytes);
                return;
            }
            for (int index = 0; index < count; index++) {
                for (Run run : item.runs) {
                    append(offset + index * item.extent + run.offset, run.bytes, run.elementBytes);
                }
            }
        }

        TypeMap build() {
            if (basics.isEmpty()) {
                return new TypeMap(runs, 0, 0, 1, false, null);
            }
            long padding = resized ? 0 : Math.floorMod(lower - upper, alignment);
            BasicType only = basics.size() == 1 ? basics.iterator().next() : null;
            return new TypeMap(runs, lower, upper - lower + padding, alignment, resized, only);
        }

        private void widen(long offset, long toLastItem, TypeMap item) {
            if (item.resized && !resized) {
                resized = true;
                lower = Long.MAX_VALUE;
                upper = Long.MIN_VALUE;
            }
            if (item.resized == resized) {
                lower = Math.min(lower, offset + item.lowerBound + Math.min(0, toLastItem));
                upper = Math.max(upper, offset + item.lowerBound + item.extent + Math.max(0, toLastItem));
            }
        }

        private void append(long offset, long bytes, int elementBytes) {
            Run last = runs.isEmpty() ? null : runs.get(runs.size() - 1);
            if (last != null && last.end() == offset && last.elementBytes == elementBytes) {
                runs.set(runs.size() - 1, new Run(last.offset, last.bytes + bytes, elementBytes));
            } else {
                runs.add(new Run(offset, bytes, elementBytes));
            }
        }
    }
}
