/** Runs a job: starts its nodes, gathers their output and finds the first failure. */
@NullMarked
package io.muster.internal.launcher.job;

import org.jspecify.annotations.NullMarked;
