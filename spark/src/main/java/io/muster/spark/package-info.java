/** Muster inside Spark's barrier stages. */
@NullMarked
package io.muster.spark;

import org.jspecify.annotations.NullMarked;
