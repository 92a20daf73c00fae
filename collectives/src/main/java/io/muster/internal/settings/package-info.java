/** Settings: each is declared once, and that declaration feeds parsing, help and the docs. */
@NullMarked
package io.muster.internal.settings;

import org.jspecify.annotations.NullMarked;
