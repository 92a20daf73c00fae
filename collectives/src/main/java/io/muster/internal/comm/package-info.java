/** The state of a join and of its communicators, and how one is derived from another. */
@NullMarked
package io.muster.internal.comm;

import org.jspecify.annotations.NullMarked;
