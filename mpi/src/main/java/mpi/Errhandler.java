package mpi;

import io.muster.MismatchException;
import io.muster.PeerFailedException;
import io.muster.mpi.internal.PendingError;
import java.io.PrintWriter;
import java.io.StringWriter;

/** What an error does: see {@link MPI#ERRORS_ARE_FATAL} and {@link MPI#ERRORS_RETURN}. */
public final class Errhandler {
    private final boolean fatal;

    Errhandler(boolean fatal) {
        this.fatal = fatal;
    }

    /** Ends the job, or returns the exception to throw. */
    MPIException handle(RuntimeException problem) {
        MPIException exception = new MPIException(classOf(problem), problem);
        if (fatal) {
            System.err.print(report(exception));
            Environment.fail(String.valueOf(problem.getMessage()), exception.getErrorClass());
        }
        return exception;
    }

    /** One string, so that the reports of several ranks do not mingle. Only the rank at fault shows its stack. */
    private static String report(MPIException exception) {
        StringWriter text =
                new StringWriter().append("muster: fatal MPI error of class " + exception.getErrorClass() + ": ");
        if (exception.getCause() instanceof PeerFailedException) {
            return text + exception.getMessage() + "\n";
        }
        exception.printStackTrace(new PrintWriter(text));
        return text + "To catch such errors, call setErrhandler(MPI.ERRORS_RETURN) on the communicator.\n";
    }

    private static int classOf(RuntimeException problem) {
        if (problem instanceof PendingError error) return error.errorClass;
        if (problem instanceof MismatchException) return MPI.ERR_NOT_SAME;
        if (problem instanceof IndexOutOfBoundsException) return MPI.ERR_BUFFER;
        if (problem instanceof IllegalArgumentException || problem instanceof NullPointerException) return MPI.ERR_ARG;
        return MPI.ERR_OTHER;
    }
}
