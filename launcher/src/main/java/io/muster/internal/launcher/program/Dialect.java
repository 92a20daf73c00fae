package io.muster.internal.launcher.program;

import java.util.List;
import java.util.Locale;

/** Which package {@code mpi} a program gets. */
public enum Dialect {
    OPENMPI("Open MPI's Java bindings"),
    MPJ("MPJ Express or mpiJava");

    /** For a build tree, which has no lib directory. */
    private static final String MPJ_PATH_PROPERTY = "io.muster.mpjPath";

    private final String origin;

    Dialect(String origin) {
        this.origin = origin;
    }

    /** What goes before the program's class path, where it also hides a jar of MPJ Express itself. */
    public List<String> classPath() {
        return this == OPENMPI
                ? List.of()
                : List.of(System.getProperty(
                        MPJ_PATH_PROPERTY,
                        Jvm.libDirectory().resolve("mpj/muster-mpj.jar").toString()));
    }

    /** What goes before the program's arguments. Programs read the first two, and drop all three. */
    public List<String> leadingArguments(int rank, int size) {
        return this == OPENMPI ? List.of() : List.of(Integer.toString(rank), Integer.toString(size), "smpdev");
    }

    public Dialect other() {
        return this == OPENMPI ? MPJ : OPENMPI;
    }

    /** For a program that turns out to be in this dialect. */
    public String advice() {
        return "is written for " + origin + "; run it with --mpi " + name().toLowerCase(Locale.ROOT);
    }
}
