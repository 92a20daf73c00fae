/** Text files as editors save them. */
@NullMarked
package io.muster.internal.launcher.text;

import org.jspecify.annotations.NullMarked;
