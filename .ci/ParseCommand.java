package io.muster.internal.launcher;

/** Parses the arguments of a muster command, and runs nothing. For the commands that try-docs cannot run. */
final class ParseCommand {
    private ParseCommand() {}

    public static void main(String[] args) {
        Main.commandLine(args).parseArgs(args);
    }
}
