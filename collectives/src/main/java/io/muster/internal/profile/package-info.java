/** Where the time goes: each rank records its calls in shared memory, and one process reports on them all. */
@NullMarked
package io.muster.internal.profile;

import org.jspecify.annotations.NullMarked;
