/** Element types and the kernels that reduce them. */
@NullMarked
package io.muster.internal.reduce;

import org.jspecify.annotations.NullMarked;
