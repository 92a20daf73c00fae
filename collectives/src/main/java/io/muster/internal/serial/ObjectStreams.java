package io.muster.internal.serial;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InvalidClassException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Objects to bytes and back, by Java's serialization. */
public final class ObjectStreams {
    private ObjectStreams() {}

    public static byte[] write(@Nullable Object value) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        }
        return bytes.toByteArray();
    }

    /** For bytes that this job has written itself, of any class. */
    public static @Nullable Object readAny(byte[] bytes) throws IOException {
        return read(bytes, null, step -> null);
    }

    /**
     * Reads a value. The JVM's own filter, if it has one, applies as well.
     *
     * @param loader that of the value's classes, or null for the thread's
     * @param objection gives the reason to refuse a step of the reading, or null
     */
    @SuppressWarnings("BanSerializableRead") // Each caller says what it allows.
    public static @Nullable Object read(
            byte[] bytes,
            @Nullable ClassLoader loader,
            Function<ObjectInputFilter.FilterInfo, @Nullable String> objection)
            throws IOException {
        StringBuilder refusal = new StringBuilder();
        try (ObjectInputStream in = new Input(bytes, loader)) {
            ObjectInputFilter own = step -> {
                String reason = objection.apply(step);
                refusal.append(reason == null || refusal.length() > 0 ? "" : reason);
                return reason == null ? ObjectInputFilter.Status.UNDECIDED : ObjectInputFilter.Status.REJECTED;
            };
            in.setObjectInputFilter(ObjectInputFilter.merge(own, in.getObjectInputFilter()));
            return in.readObject();
        } catch (InvalidClassException e) {
            throw refusal.length() == 0 ? e : new InvalidClassException(refusal.toString());
        } catch (ClassNotFoundException e) {
            throw new IOException("there is no class " + e.getMessage() + ". Give all ranks the same class path.", e);
        }
    }

    private static final class Input extends ObjectInputStream {
        private final @Nullable ClassLoader loader;

        Input(byte[] bytes, @Nullable ClassLoader loader) throws IOException {
            super(new ByteArrayInputStream(bytes));
            this.loader = loader == null ? Thread.currentThread().getContextClassLoader() : loader;
        }

        @Override
        protected Class<?> resolveClass(ObjectStreamClass description) throws IOException, ClassNotFoundException {
            try {
                return Class.forName(description.getName(), false, loader);
            } catch (ClassNotFoundException primitiveOrElsewhere) {
                return super.resolveClass(description);
            }
        }
    }
}
