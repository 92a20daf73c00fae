package io.muster.internal.net;

/** How a listener answers a caller. The ordinal goes over the wire. */
enum Verdict {
    WELCOME("accepted"),
    OTHER_VERSION("speaks another wire version; run the same release of Muster everywhere"),
    OTHER_JOB("belongs to another job"),
    OTHER_RANK("is another rank of this job"),
    WRONG_SECRET("has a different secret"),
    CROSSED("is calling this rank at the same time"),
    SHUNNED("has given this rank up for lost");

    /** Completes a sentence about the other side. */
    final String meaning;

    Verdict(String meaning) {
        this.meaning = meaning;
    }

    static Verdict decode(byte code) {
        Verdict[] all = values();
        return code >= 0 && code < all.length ? all[code] : OTHER_VERSION;
    }
}
