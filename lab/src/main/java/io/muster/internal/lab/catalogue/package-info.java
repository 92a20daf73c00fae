/** Lists the algorithms. */
@NullMarked
package io.muster.internal.lab.catalogue;

import org.jspecify.annotations.NullMarked;
