/** Benchmark results as a table, as CSV and as a web page. */
@NullMarked
package io.muster.internal.lab.report;

import org.jspecify.annotations.NullMarked;
