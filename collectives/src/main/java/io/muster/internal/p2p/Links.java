package io.muster.internal.p2p;

import org.jspecify.annotations.Nullable;

/** Where links come from. */
public interface Links {
    /** The link to a rank, or null while there is none. With {@code connect}, one is made in the background. */
    @Nullable
    Link to(int rank, boolean connect);
}
