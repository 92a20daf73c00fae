package io.muster.internal.os;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * The life of the {@code java.lang.foreign} arena behind a buffer. While it is acquired, closing the arena throws, as
 * it does while a channel reads into such a buffer. The JDK keeps the means to itself, so they are looked up.
 */
public final class ArenaScope {
    /** The first release with long-term support that has arenas. */
    private static final int FIRST_JDK = 21;

    private final Object segment;
    private final Object session;

    private ArenaScope(Object segment, Object session) {
        this.segment = segment;
        this.session = session;
    }

    /** Null if the buffer's memory belongs to no arena. */
    public static @Nullable ArenaScope of(Buffer buffer) {
        Object segment =
                buffer.isDirect() && Runtime.version().feature() >= FIRST_JDK ? Memory.segmentOf(buffer) : null;
        return segment == null ? null : new ArenaScope(segment, call(Session.OF_BUFFER, buffer));
    }

    public boolean isAlive() {
        return (Boolean) call(Session.IS_ALIVE, session);
    }

    /** False if the arena is closed. It throws if the arena is confined to another thread. */
    public boolean tryAcquire() {
        try {
            call(Session.ACQUIRE, session);
            return true;
        } catch (IllegalStateException closed) {
            return false;
        }
    }

    /** Any thread may release. */
    public void release() {
        call(Session.RELEASE, session);
    }

    /** Has the JDK check each access to a buffer from {@link Memory#wrap} against this arena. */
    public void guard(Buffer buffer) {
        Memory.setSegment(buffer, segment);
    }

    private static Object call(MethodHandle method, Object receiver) {
        try {
            return (Object) method.invokeExact(receiver);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable undeclared) {
            throw new IllegalStateException(undeclared);
        }
    }

    /** Loaded only once there is such a buffer. */
    private static final class Session {
        private static final String NAME = "jdk.internal.foreign.MemorySessionImpl";

        static final MethodHandle OF_BUFFER = find(Buffer.class.getName(), "session");
        static final MethodHandle IS_ALIVE = find(NAME, "isAlive");
        static final MethodHandle ACQUIRE = find(NAME, "acquire0");
        static final MethodHandle RELEASE = find(NAME, "release0");

        private static MethodHandle find(String type, String method) {
            try {
                return Memory.trustedLookup()
                        .unreflect(Class.forName(type).getDeclaredMethod(method))
                        .asType(MethodType.genericMethodType(1));
            } catch (ReflectiveOperationException e) {
                throw new IllegalArgumentException("this JDK gives no hold on a buffer's arena. Copy the buffer.", e);
            }
        }
    }
}
