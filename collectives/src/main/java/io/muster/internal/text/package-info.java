/** Text for people: tables, sizes, and their own input in messages. */
@NullMarked
package io.muster.internal.text;

import org.jspecify.annotations.NullMarked;
