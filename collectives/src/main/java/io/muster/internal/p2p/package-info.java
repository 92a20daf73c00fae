/** Point-to-point messages: matching and flow control, the same over shared memory and TCP. */
@NullMarked
package io.muster.internal.p2p;

import org.jspecify.annotations.NullMarked;
