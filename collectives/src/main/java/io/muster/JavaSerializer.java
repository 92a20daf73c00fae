package io.muster;

import io.muster.internal.serial.ObjectStreams;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.WildcardType;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** See {@link Serializer#java}. */
record JavaSerializer<T>(Class<T> type, Set<Class<?>> allowed) implements Serializer<T> {
    private static final int MOST_BYTES = 256 << 20;
    private static final int MOST_DEPTH = 200;
    private static final Set<String> PLAIN_PACKAGES = Set.of(
            "java.lang",
            "java.util",
            "java.util.concurrent",
            "java.util.concurrent.atomic",
            "java.util.concurrent.locks",
            "java.math",
            "java.time");

    static <T> JavaSerializer<T> of(Class<T> type, Class<?>[] more) {
        if (type.isPrimitive()) {
            throw new IllegalArgumentException(type + " is primitive. Give its wrapper class.");
        }
        Set<Class<?>> allowed = new HashSet<>();
        allow(type, allowed);
        Arrays.stream(more).forEach(each -> allow(each, allowed));
        return new JavaSerializer<>(type, Set.copyOf(allowed));
    }

    @Override
    public byte[] serialize(T value) throws IOException {
        byte[] bytes = ObjectStreams.write(value);
        if (bytes.length > MOST_BYTES) {
            throw new IOException("the value takes " + bytes.length + " bytes, and the limit is " + MOST_BYTES
                    + ". Send it in parts, or as a span.");
        }
        return bytes;
    }

    @Override
    public T deserialize(byte[] bytes) throws IOException {
        return type.cast(Objects.requireNonNull(ObjectStreams.read(bytes, type.getClassLoader(), this::objection)));
    }

    private @Nullable String objection(ObjectInputFilter.FilterInfo step) {
        if (step.depth() > MOST_DEPTH) {
            return "the value nests deeper than the limit of " + MOST_DEPTH + ". Flatten it, or write a Serializer.";
        }
        if (step.streamBytes() > MOST_BYTES || step.arrayLength() > MOST_BYTES) {
            return "the value is larger than the limit of " + MOST_BYTES + " bytes.";
        }
        Class<?> found = step.serialClass();
        // The package of an array is that of its elements.
        return found == null || PLAIN_PACKAGES.contains(found.getPackageName()) || allowed.contains(elementOf(found))
                ? null
                : elementOf(found).getName() + " is not allowed. Add it to the classes given to Serializer.java.";
    }

    private static Class<?> elementOf(Class<?> type) {
        return type.isArray() ? elementOf(type.getComponentType()) : type;
    }

    private static void allow(java.lang.reflect.@Nullable Type named, Set<Class<?>> allowed) {
        if (named instanceof ParameterizedType generic) {
            allow(generic.getRawType(), allowed);
            Arrays.stream(generic.getActualTypeArguments()).forEach(each -> allow(each, allowed));
        } else if (named instanceof WildcardType wildcard) {
            allow(wildcard.getUpperBounds()[0], allowed);
        } else if (named instanceof GenericArrayType array) {
            allow(array.getGenericComponentType(), allowed);
        } else if (named instanceof Class<?> plain && allowed.add(elementOf(plain))) {
            allowParts(elementOf(plain), allowed);
        }
    }

    private static void allowParts(Class<?> type, Set<Class<?>> allowed) {
        allow(type.getGenericSuperclass(), allowed);
        if (type.isSealed()) {
            Arrays.stream(type.getPermittedSubclasses()).forEach(each -> allow(each, allowed));
        }
        if (Serializable.class.isAssignableFrom(type) && !PLAIN_PACKAGES.contains(type.getPackageName())) {
            for (Field field : type.getDeclaredFields()) {
                if ((field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0) {
                    allow(field.getGenericType(), allowed);
                }
            }
        }
    }
}
