/** The commands that tell how running groups and this machine are doing. */
@NullMarked
package io.muster.internal.launcher.health;

import org.jspecify.annotations.NullMarked;
