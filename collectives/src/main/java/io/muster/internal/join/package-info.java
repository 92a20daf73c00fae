/** How ranks find one another and become a group. */
@NullMarked
package io.muster.internal.join;

import org.jspecify.annotations.NullMarked;
