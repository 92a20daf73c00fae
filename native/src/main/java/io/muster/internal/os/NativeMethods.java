package io.muster.internal.os;

import com.sun.jna.FromNativeConverter;
import com.sun.jna.Native;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import com.sun.jna.ToNativeConverter;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import org.jspecify.annotations.Nullable;

/**
 * Binds static native methods, whose parameters and results are {@code int} or {@code long}, to C functions.
 *
 * <p>It calls what lies beneath JNA's {@code Native.register}, which is the same in all of JNA 5. That method itself
 * would keep the class loader for good, by a thread and a global reference, and would run {@code ldconfig}.
 */
final class NativeMethods {
    /** For {@code dlsym}: all that the process has loaded, the C library included. */
    private static final long RTLD_DEFAULT = 0;

    private static final int NO_CONVERSION = 0;
    private static final int C_CONVENTION = 0;

    private static @Nullable NativeMethods loaded;
    private static @Nullable String refusal;

    private final Method findSymbol;
    private final Method registerMethod;
    private final long intType;
    private final long longType;
    private final long voidType;

    private NativeMethods() throws ReflectiveOperationException {
        Class.forName(Native.class.getName(), true, Native.class.getClassLoader());
        findSymbol = Native.class.getDeclaredMethod("findSymbol", long.class, String.class);
        registerMethod = Native.class.getDeclaredMethod(
                "registerMethod",
                Class.class,
                String.class,
                String.class,
                int[].class,
                long[].class,
                long[].class,
                int.class,
                long.class,
                long.class,
                Method.class,
                long.class,
                int.class,
                boolean.class,
                ToNativeConverter[].class,
                FromNativeConverter.class,
                String.class);
        findSymbol.setAccessible(true);
        registerMethod.setAccessible(true);
        intType = ffiType("ffi_type_sint32");
        longType = ffiType("ffi_type_sint64");
        voidType = ffiType("ffi_type_void");
    }

    /** Loads JNA. Throws {@link OsException} with the remedy if that fails, each time. */
    static synchronized NativeMethods load() {
        if (!Platform.isLinux() || !Platform.is64Bit() || !(Platform.isARM() || Platform.isIntel())) {
            throw new OsException("Muster runs on Linux on x86-64 and aarch64, but this is "
                    + System.getProperty("os.name") + " on " + Platform.ARCH + ".");
        }
        try {
            if (loaded == null && refusal == null) {
                loaded = new NativeMethods();
            }
        } catch (UnsatisfiedLinkError e) {
            refusal = "cannot load JNA's native library, which it unpacks into a temporary directory: " + e.getMessage()
                    + ". If that directory is mounted noexec, is full or cannot be written, name another with"
                    + " -Djna.tmpdir=DIRECTORY. If too many files are open, raise ulimit -n.";
        } catch (ReflectiveOperationException | RuntimeException e) {
            refusal = "cannot use the JNA on the class path: " + e + ". Put Muster's own ahead of it.";
        }
        if (loaded == null) {
            throw new OsException(String.valueOf(refusal));
        }
        return loaded;
    }

    /** Binds each native method of a class to the function of its name. */
    void bindAll(Class<?> owner) {
        try {
            for (Method method : owner.getDeclaredMethods()) {
                if (Modifier.isNative(method.getModifiers())) {
                    bind(method, (Long) findSymbol.invoke(null, RTLD_DEFAULT, method.getName()));
                }
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot bind the C library", e);
        }
    }

    void bind(Method method, long function) throws ReflectiveOperationException {
        Class<?>[] parameters = method.getParameterTypes();
        long[] types = new long[parameters.length];
        for (int index = 0; index < types.length; index++) {
            types[index] = typeOf(parameters[index]);
        }
        long result = typeOf(method.getReturnType());
        // JNA needs the Method only to convert objects, and would hold it for good.
        registerMethod.invoke(
                null,
                method.getDeclaringClass(),
                method.getName(),
                MethodType.methodType(method.getReturnType(), parameters).toMethodDescriptorString(),
                new int[types.length],
                types,
                types,
                NO_CONVERSION,
                result,
                result,
                null,
                function,
                C_CONVENTION,
                false,
                null,
                null,
                "UTF-8");
    }

    private long typeOf(Class<?> type) {
        return type == long.class ? longType : type == int.class ? intType : voidType;
    }

    private static long ffiType(String name) throws ReflectiveOperationException {
        Field field = Class.forName("com.sun.jna.Structure$FFIType$FFITypes", true, Native.class.getClassLoader())
                .getDeclaredField(name);
        field.setAccessible(true);
        return Pointer.nativeValue((Pointer) field.get(null));
    }
}
