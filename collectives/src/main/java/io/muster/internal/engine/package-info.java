/** The executor: communicators, their calls, waiting, and finding out why a wait will not end. */
@NullMarked
package io.muster.internal.engine;

import org.jspecify.annotations.NullMarked;
