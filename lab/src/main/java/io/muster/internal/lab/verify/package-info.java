/** Checks algorithms without running them: labels stand for the data. */
@NullMarked
package io.muster.internal.lab.verify;

import org.jspecify.annotations.NullMarked;
