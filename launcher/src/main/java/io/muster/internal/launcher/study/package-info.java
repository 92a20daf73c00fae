/** The commands that study algorithms without starting ranks. */
@NullMarked
package io.muster.internal.launcher.study;

import org.jspecify.annotations.NullMarked;
