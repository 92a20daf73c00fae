package io.muster.internal.link;

import org.jspecify.annotations.Nullable;

/** A queue that is linked through its parcels, and so allocates nothing. A parcel is in one queue at a time. */
final class ParcelQueue {
    private @Nullable Parcel first;
    private @Nullable Parcel last;

    boolean isEmpty() {
        return first == null;
    }

    @Nullable
    Parcel first() {
        return first;
    }

    void add(Parcel parcel) {
        if (last == null) {
            first = parcel;
        } else {
            last.next = parcel;
        }
        last = parcel;
    }

    boolean remove(Parcel parcel) {
        Parcel before = null;
        for (Parcel each = first; each != parcel; each = each.next) {
            if (each == null) {
                return false;
            }
            before = each;
        }
        if (before == null) {
            first = parcel.next;
        } else {
            before.next = parcel.next;
        }
        if (last == parcel) {
            last = before;
        }
        parcel.next = null;
        return true;
    }

    /** The first receive that such a message would match. */
    @Nullable
    Parcel matching(long context, int tag) {
        Parcel each = first;
        while (each != null && !each.matches(context, tag)) {
            each = each.next;
        }
        return each;
    }

    /** Removes the parcel of an offer. */
    Parcel take(long offer) {
        Parcel each = first;
        while (each != null && each.number != offer) {
            each = each.next;
        }
        if (each == null) {
            throw new IllegalStateException("a frame names offer " + offer + ", which is not open.");
        }
        remove(each);
        return each;
    }
}
