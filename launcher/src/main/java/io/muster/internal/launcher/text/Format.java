package io.muster.internal.launcher.text;

/** How a command prints a table: for people, or for scripts. */
public enum Format {
    TABLE,
    CSV,
    JSON
}
