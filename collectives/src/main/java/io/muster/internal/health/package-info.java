/** Whether a group still works, and if not why: mismatches, deadlocks, deaths and their diagnosis. */
@NullMarked
package io.muster.internal.health;

import org.jspecify.annotations.NullMarked;
