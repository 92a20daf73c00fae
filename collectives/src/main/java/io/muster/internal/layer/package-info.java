/** What a module above the API needs in order to run inside the engine, as the shuffle does. */
@NullMarked
package io.muster.internal.layer;

import org.jspecify.annotations.NullMarked;
