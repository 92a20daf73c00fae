/** Picks an algorithm for each call: conditions, ordered rules, the built-in selectors and users' rules files. */
@NullMarked
package io.muster.internal.select;

import org.jspecify.annotations.NullMarked;
