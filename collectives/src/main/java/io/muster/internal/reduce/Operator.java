package io.muster.internal.reduce;

/** The ops by name. Ranks compare these, so all ops of the user's own look alike. */
public enum Operator {
    SUM,
    PROD,
    MIN,
    MAX,
    LAND,
    LOR,
    LXOR,
    BAND,
    BOR,
    BXOR,
    MINLOC,
    MAXLOC,
    USER
}
