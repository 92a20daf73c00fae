/** The one path of a collective: its key, the cache of prepared calls, and the queue of those that stalled. */
@NullMarked
package io.muster.internal.call;

import org.jspecify.annotations.NullMarked;
