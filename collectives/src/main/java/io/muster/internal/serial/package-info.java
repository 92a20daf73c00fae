/** Java's serialization behind a filter. */
@NullMarked
package io.muster.internal.serial;

import org.jspecify.annotations.NullMarked;
