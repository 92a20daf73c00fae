/** What it takes to add an algorithm: implement {@link io.muster.spi.Algorithm} as a service. */
@NullMarked
package io.muster.spi;

import org.jspecify.annotations.NullMarked;
