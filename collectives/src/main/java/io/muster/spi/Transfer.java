package io.muster.spi;

/** A send or receive that a plan has started. */
public interface Transfer {
    /** Adds a step that waits for this transfer alone. */
    void await();
}
