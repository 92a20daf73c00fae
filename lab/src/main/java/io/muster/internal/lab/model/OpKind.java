package io.muster.internal.lab.model;

/** All that an algorithm can know about an op. */
public enum OpKind {
    BUILT_IN("a built-in op"),
    COMMUTATIVE("a commutative user op"),
    NON_COMMUTATIVE("a non-commutative user op"),
    /** Floating point under {@code reproducible}. */
    LEFT_FOLD("a reproducible floating-point op");

    private final String description;

    OpKind(String description) {
        this.description = description;
    }

    public String description() {
        return description;
    }

    public boolean isBuiltIn() {
        return this == BUILT_IN || this == LEFT_FOLD;
    }

    /** Whether the ranks' operands may be combined in any order. */
    public boolean allowsAnyOrder() {
        return this == BUILT_IN || this == COMMUTATIVE;
    }
}
