/** The {@code muster} command. */
@NullMarked
package io.muster.internal.launcher;

import org.jspecify.annotations.NullMarked;
