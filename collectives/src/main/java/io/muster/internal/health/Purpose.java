package io.muster.internal.health;

/** What a collective is for, where Muster makes it on the user's behalf. */
public enum Purpose {
    USER(""),
    SPLIT("split"),
    DUP("dup"),
    CLOSE("close"),
    BOARD("the set-up of shared memory"),
    VIEW("a view"),
    CLOSE_VIEW("the close of a view or window"),
    GRID("a grid"),
    WINDOW("a window"),
    OBJECTS("objects"),
    COUNTS("the exchange of counts"),
    TUNING("the timing of algorithms");

    private final String phrase;

    Purpose(String phrase) {
        this.phrase = phrase;
    }

    public String phrase() {
        return phrase;
    }
}
