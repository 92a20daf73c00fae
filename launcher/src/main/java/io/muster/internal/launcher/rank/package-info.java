/** The part of the launcher that runs inside each rank. */
@NullMarked
package io.muster.internal.launcher.rank;

import org.jspecify.annotations.NullMarked;
