package io.muster.internal.os;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;

/** Does at run time what a JVM's flags would have, for a library that Muster uses. */
public final class JdkAccess {
    private static final int FIRST_JDK_THAT_WARNS = 24;

    private static final String UNSAFE_PACKAGE = "jdk.internal.misc";

    private JdkAccess() {}

    /**
     * Lets a module use the JDK's internal {@code Unsafe}, unless a flag has. The way in is {@code sun.misc.Unsafe},
     * which is needed this once: from Java 24 it checks a flag on every access.
     */
    static void exportUnsafe(Module reader) {
        if (Object.class.getModule().isExported(UNSAFE_PACKAGE, reader)) {
            return;
        }
        try {
            Class<?> type = Class.forName("sun.misc.Unsafe");
            Field instance = type.getDeclaredField("theUnsafe");
            instance.setAccessible(true);
            Object unsafe = instance.get(null);
            Field trusted = MethodHandles.Lookup.class.getDeclaredField("IMPL_LOOKUP");
            Object base = type.getMethod("staticFieldBase", Field.class).invoke(unsafe, trusted);
            Object offset = type.getMethod("staticFieldOffset", Field.class).invoke(unsafe, trusted);
            Object lookup =
                    type.getMethod("getObject", Object.class, long.class).invoke(unsafe, base, offset);
            grant((MethodHandles.Lookup) lookup, "implAddExports", reader, UNSAFE_PACKAGE);
        } catch (ReflectiveOperationException | RuntimeException e) {
            throw new OsException(
                    "Muster needs raw memory access, and this JVM denies it sun.misc.Unsafe. Start it with"
                            + " --add-opens java.base/" + UNSAFE_PACKAGE + "="
                            + (reader.isNamed() ? reader.getName() : "ALL-UNNAMED") + ".");
        }
    }

    /** As {@code --add-opens}, for a package of {@code java.base}. */
    public static void open(Module reader, String packageName) {
        grant(Memory.trustedLookup(), "implAddOpens", reader, packageName);
    }

    /** As {@code --add-exports}, for a package of {@code java.base}. */
    public static void export(Module reader, String packageName) {
        grant(Memory.trustedLookup(), "implAddExports", reader, packageName);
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

    private static void grant(MethodHandles.Lookup trusted, String method, Module reader, String packageName) {
        try {
            trusted.findVirtual(Module.class, method, MethodType.methodType(void.class, String.class, Module.class))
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
