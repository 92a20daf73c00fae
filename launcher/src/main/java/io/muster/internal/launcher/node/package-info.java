/** Starts and stops the ranks of one host, here or through ssh. */
@NullMarked
package io.muster.internal.launcher.node;

import org.jspecify.annotations.NullMarked;
