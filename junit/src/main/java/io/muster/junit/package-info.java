/** JUnit tests that run on several ranks: {@link io.muster.junit.OnRanks}. */
@NullMarked
package io.muster.junit;

import org.jspecify.annotations.NullMarked;
