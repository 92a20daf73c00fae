/**
 * TCP between ranks. A {@link io.muster.internal.net.Rendezvous} brings the members of a job together, a {@link
 * io.muster.internal.net.Mesh} connects pairs of them on demand, and a {@link io.muster.internal.net.DataConnection}
 * carries their frames.
 */
@NullMarked
package io.muster.internal.net;

import org.jspecify.annotations.NullMarked;
