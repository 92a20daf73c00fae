/** The status of groups as a table, for the command and for tests that hang. */
@NullMarked
package io.muster.internal.report;

import org.jspecify.annotations.NullMarked;
