/** Plans: what one rank does in a collective, as steps that run on real ranks and on models alike. */
@NullMarked
package io.muster.internal.plan;

import org.jspecify.annotations.NullMarked;
