/** The benchmark as each rank runs it. */
@NullMarked
package io.muster.internal.lab.bench.rank;

import org.jspecify.annotations.NullMarked;
