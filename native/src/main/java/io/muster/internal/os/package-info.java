/** Raw memory and the few things that Muster asks of Linux: mappings, file locks, futexes and CPU affinity. */
@NullMarked
package io.muster.internal.os;

import org.jspecify.annotations.NullMarked;
