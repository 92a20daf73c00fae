/** Host lists, and the placement of ranks on them. */
@NullMarked
package io.muster.internal.launcher.hosts;

import org.jspecify.annotations.NullMarked;
