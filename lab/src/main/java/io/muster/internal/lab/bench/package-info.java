/** What a benchmark measures, its results, and how they are compared and saved. */
@NullMarked
package io.muster.internal.lab.bench;

import org.jspecify.annotations.NullMarked;
