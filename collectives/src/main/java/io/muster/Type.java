package io.muster;

import io.muster.internal.reduce.Element;

/** The type of a span's elements: one of Java's primitive types. */
public enum Type {
    /** One byte; zero is false. */
    BOOLEAN(Element.BOOLEAN),
    /** A signed 8-bit integer. */
    BYTE(Element.BYTE),
    /** An unsigned 16-bit integer. */
    CHAR(Element.CHAR),
    /** A signed 16-bit integer. */
    SHORT(Element.SHORT),
    /** A signed 32-bit integer. */
    INT(Element.INT),
    /** A signed 64-bit integer. */
    LONG(Element.LONG),
    /** A 32-bit floating-point number. */
    FLOAT(Element.FLOAT),
    /** A 64-bit floating-point number. */
    DOUBLE(Element.DOUBLE);

    final Element element;

    /** Turns a count into bytes. */
    final int shift;

    Type(Element element) {
        this.element = element;
        this.shift = Integer.numberOfTrailingZeros(element.bytes());
    }

    /** The size of one element. */
    public int bytes() {
        return 1 << shift;
    }

    long bytesOf(long count) {
        long most = Long.MAX_VALUE >> (shift + 1);
        if (count < 0 || count > most) {
            throw new IllegalArgumentException(
                    "a span cannot hold " + count + " " + this + ": give 0 to " + most + ".");
        }
        return count << shift;
    }

    long countOf(long bytes) {
        if ((bytes & (bytes() - 1)) != 0) {
            throw new IllegalArgumentException(
                    bytes + " bytes are not a whole number of " + this + ", which takes " + bytes() + " bytes.");
        }
        return bytes >> shift;
    }
}
