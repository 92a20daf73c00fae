package io.muster.internal.launcher;

import io.muster.internal.launcher.program.Dialect;
import io.muster.internal.launcher.program.Jvm;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "classpath",
        header = "Print Muster's class path, for javac or an IDE.",
        description = "As in: javac -cp \"$(muster classpath)\" -d out Main.java")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class ClasspathCommand implements Runnable {
    @Spec
    CommandSpec spec;

    @Option(names = "--mpi", paramLabel = "openmpi|mpj", description = "Whose package mpi it has. Default: openmpi.")
    Dialect dialect = Dialect.OPENMPI;

    @Override
    public void run() {
        spec.commandLine().getOut().println(Jvm.classPath(dialect.classPath()));
    }
}
