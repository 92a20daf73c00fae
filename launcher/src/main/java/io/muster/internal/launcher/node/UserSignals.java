package io.muster.internal.launcher.node;

import java.lang.reflect.Proxy;

/**
 * SIGUSR1 and SIGUSR2, which schedulers send before a time limit. The first would end this process, and the second
 * crash it: HotSpot keeps that one for suspending threads, which only its profiler does.
 */
public final class UserSignals {
    private static volatile Runnable onFirst = () -> {};

    private UserSignals() {}

    /** Handles both. Ignoring them would pass on to every process that this one starts. */
    public static void survive() {
        handle("USR1", () -> onFirst.run());
        handle("USR2", () -> {});
    }

    /** By reflection, since the compiler warns of {@code sun.misc} and cannot be told not to. */
    private static void handle(String name, Runnable action) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
            Object handler = Proxy.newProxyInstance(
                    UserSignals.class.getClassLoader(), new Class<?>[] {handlerType}, (self, method, arguments) -> {
                        action.run();
                        return null;
                    });
            signal.getMethod("handle", signal, handlerType)
                    .invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this Java lacks the module jdk.unsupported, which Muster needs", e);
        }
    }

    public static void onSigusr1(Runnable action) {
        onFirst = action;
    }
}
