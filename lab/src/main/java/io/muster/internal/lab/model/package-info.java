/** Steps all ranks' real plans on one thread, at made-up addresses. Only notes carry real values. */
@NullMarked
package io.muster.internal.lab.model;

import org.jspecify.annotations.NullMarked;
