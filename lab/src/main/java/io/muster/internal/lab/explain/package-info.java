/** Tells which algorithm a call gets, why, and what it does. */
@NullMarked
package io.muster.internal.lab.explain;

import org.jspecify.annotations.NullMarked;
