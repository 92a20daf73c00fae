/** What the ranks run: a source file, a class or a jar. */
@NullMarked
package io.muster.internal.launcher.program;

import org.jspecify.annotations.NullMarked;
