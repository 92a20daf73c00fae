/** How ranks find one another and become a group, at first and after a failure. */
@NullMarked
package io.muster.internal.bootstrap;

import org.jspecify.annotations.NullMarked;
