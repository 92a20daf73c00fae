package io.muster.internal.os;

import java.lang.invoke.MethodType;

/** Does at run time what a JVM's flags would have, for a library that Muster uses. It needs raw memory access. */
public final class JdkAccess {
    private static final int FIRST_JDK_THAT_WARNS = 24;

    private JdkAccess() {}

    /** As {@code --add-opens}, for a package of {@code java.base}. */
    public static void open(Module reader, String packageName) {
        grant("implAddOpens", reader, packageName);
    }

    /** As {@code --add-exports}, for a package of {@code java.base}. */
    public static void export(Module reader, String packageName) {
        grant("implAddExports", reader, packageName);
    }

    /** Marks the JDK's one warning about {@code sun.misc.Unsafe} as given. A JVM that denies such access still does. */
    public static void skipUnsafeWarning() {
        if (Runtime.version().feature() >= FIRST_JDK_THAT_WARNS) {
            try {
                Memory.trustedLookup()
                        .findStaticVarHandle(Class.forName("sun.misc.Unsafe"), "memoryAccessWarned", boolean.class)
                        .setVolatile(true);
            } catch (ReflectiveOperationException e) {
                // This JDK then prints its warning, which does no harm.
            }
        }
    }

    private static void grant(String method, Module reader, String packageName) {
        try {
            Memory.trustedLookup()
                    .findVirtual(Module.class, method, MethodType.methodType(void.class, String.class, Module.class))
                    .invoke(Object.class.getModule(), packageName, reader);
        } catch (Error e) {
            throw e;
        } catch (Throwable e) {
            throw new IllegalStateException(
                    "cannot open " + packageName + ". Start the JVM with --add-opens java.base/" + packageName
                            + "=ALL-UNNAMED.",
                    e);
        }
    }
}
