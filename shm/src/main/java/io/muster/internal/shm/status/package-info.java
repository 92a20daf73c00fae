/** The status file: who is in a group, what each rank does, and why the group failed. */
@NullMarked
package io.muster.internal.shm.status;

import org.jspecify.annotations.NullMarked;
