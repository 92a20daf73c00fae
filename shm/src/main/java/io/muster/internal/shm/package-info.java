/** The memory that the ranks of one machine share: status records, boards, pipes and the shared heap. */
@NullMarked
package io.muster.internal.shm;

import org.jspecify.annotations.NullMarked;
