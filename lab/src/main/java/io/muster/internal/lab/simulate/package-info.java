/** Runs the real plans under a LogGP model of their costs. */
@NullMarked
package io.muster.internal.lab.simulate;

import org.jspecify.annotations.NullMarked;
