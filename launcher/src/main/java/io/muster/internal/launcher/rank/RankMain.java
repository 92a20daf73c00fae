package io.muster.internal.launcher.rank;

import io.muster.PeerFailedException;
import io.muster.internal.health.LostRanks;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The class in which every rank starts. It calls the program's main method, and makes sure that the process ends when
 * that throws or the launcher dies. It avoids lambdas, whose first use would slow the start of every rank.
 */
public final class RankMain {
    private static final int OWN_ARGUMENTS = 5;

    private RankMain() {}

    /**
     * The end of a rank's command line, from this class's name on.
     *
     * @param index the rank's number among those of its host
     * @param temporaryJar a file to delete should the launcher die, or the empty string
     */
    public static List<String> command(
            Binding binding, int index, String temporaryJar, String mainClass, List<String> arguments) {
        String launcher = Long.toString(ProcessHandle.current().pid());
        List<String> words = new ArrayList<>(List.of(
                RankMain.class.getName(), launcher, temporaryJar, binding.name(), Integer.toString(index), mainClass));
        words.addAll(arguments);
        return words;
    }

    public static void main(String[] args) {
        new LauncherWatch(Long.parseLong(args[0]), args[1]).start();
        RankNotice.sendLossesAtExit();
        String mainClass = args[OWN_ARGUMENTS - 1];
        try {
            Binding.valueOf(args[2]).apply(Integer.parseInt(args[3]));
            callMain(mainClass, Arrays.copyOfRange(args, OWN_ARGUMENTS, args.length));
        } catch (InvocationTargetException e) {
            fail(e.getCause() == null ? e : e.getCause());
        } catch (ClassNotFoundException e) {
            refuse("there is no class " + mainClass + " on the class path; give its full name, and its place with -cp");
        } catch (NoSuchMethodException e) {
            refuse(mainClass + " has no main method to call; declare public static void main(String[] args)");
        } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
            fail(e);
        }
    }

    /** Takes the forms of Java 25 as well: a main method need not be public, be static or have a parameter. */
    private static void callMain(String className, String[] arguments) throws ReflectiveOperationException {
        Class<?> type = Class.forName(className, false, RankMain.class.getClassLoader());
        Method main = find(type, String[].class);
        if (main == null) main = find(type);
        if (main == null) throw new NoSuchMethodException("main");
        main.setAccessible(true);
        RankNotice.sendStarted();
        Class.forName(className);
        Object instance = null;
        if (!Modifier.isStatic(main.getModifiers())) {
            Constructor<?> constructor = type.getDeclaredConstructor();
            constructor.setAccessible(true);
            instance = constructor.newInstance();
        }
        main.invoke(instance, main.getParameterCount() == 0 ? new Object[0] : new Object[] {arguments});
    }

    private static @Nullable Method find(Class<?> type, Class<?>... parameters) {
        try {
            return type.getDeclaredMethod("main", parameters);
        } catch (NoSuchMethodException e) {
            return type.getSuperclass() == null ? null : find(type.getSuperclass(), parameters);
        }
    }

    private static void refuse(String message) {
        System.err.println("muster: " + message);
        System.exit(2);
    }

    /** Exits although other threads may live: the peers would otherwise wait for a rank that has stopped calling. */
    private static void fail(Throwable problem) {
        try {
            if (lacksPartOfMpi(problem)) new RankNotice(RankNotice.Topic.OTHER_DIALECT, 0).send();
            Thread.UncaughtExceptionHandler handler = Thread.currentThread().getUncaughtExceptionHandler();
            if (handler instanceof ThreadGroup && Thread.getDefaultUncaughtExceptionHandler() == null) {
                System.err.print(describe(problem));
            } else {
                handler.uncaughtException(Thread.currentThread(), problem);
            }
        } finally {
            System.exit(1);
        }
    }

    /** The JVM names what it could not link, but a field without its class. Neither dialect has these three. */
    private static boolean lacksPartOfMpi(Throwable problem) {
        String missing = problem instanceof LinkageError ? String.valueOf(problem.getMessage()) : "";
        return missing.matches("(?s)(.*[^\\w./])?mpi[./](?!Win|File|Intercomm)[A-Z].*")
                || (problem instanceof NoSuchFieldError
                        && missing.matches("OBJECT|LB|UB|[A-Z]+2|[A-Z]+_INT|source|tag"));
    }

    /** One string, so that the traces of several ranks do not mingle. */
    private static String describe(Throwable problem) {
        StringWriter text = new StringWriter().append("Exception in rank " + System.getenv("MUSTER_RANK") + ": ");
        if (problem instanceof PeerFailedException && LostRanks.cause().isPresent()) {
            // The traces of all the peers would bury that of the rank which failed.
            return text + problem.toString() + "\n";
        }
        problem.printStackTrace(new PrintWriter(text));
        return text.toString();
    }
}
