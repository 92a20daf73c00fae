/**
 * What it takes to add an algorithm: implement {@link io.muster.spi.Algorithm} as a service. Only Muster implements the
 * other interfaces, and a later release may add methods to them.
 */
@NullMarked
package io.muster.spi;

import org.jspecify.annotations.NullMarked;
