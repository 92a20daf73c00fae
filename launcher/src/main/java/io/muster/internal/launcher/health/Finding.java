package io.muster.internal.launcher.health;

import java.util.Locale;

/** One line of {@code muster doctor}. All but the good ones end with a remedy. */
record Finding(Grade grade, String text) {
    enum Grade {
        OK,
        /** Jobs run, but not at their best. */
        WARNING,
        /** Jobs fail. */
        PROBLEM
    }

    static Finding ok(String fact) {
        return new Finding(Grade.OK, fact);
    }

    static Finding warning(String fact, String remedy) {
        return new Finding(Grade.WARNING, fact + " " + remedy);
    }

    static Finding problem(String fact, String remedy) {
        return new Finding(Grade.PROBLEM, fact + " " + remedy);
    }

    String line(String topic) {
        return String.format("%-8s %-10s %s", grade.name().toLowerCase(Locale.ROOT), topic, text);
    }
}
