package io.muster.internal.lab.model;

/** Stands for some bytes in place of their values. With a position, it says which of its bytes are meant. */
public interface Label {
    /** Bytes that nobody follows, so that positions mean nothing. In notes, these are the real numbers. */
    Label PLAIN = new Label() {};
}
