/** Turns measurements into selection rules. */
@NullMarked
package io.muster.internal.lab.tune;

import org.jspecify.annotations.NullMarked;
