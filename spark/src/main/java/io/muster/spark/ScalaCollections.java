package io.muster.spark;

import java.lang.reflect.Method;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;
import scala.Predef;
import scala.collection.JavaConverters;
import scala.collection.immutable.Map;
import scala.collection.immutable.Map$;

/** Converts between Java's and Scala's collections with calls that link on both Scala 2.12 and 2.13. */
@SuppressWarnings("deprecation") // Scala 2.12 lacks scala.jdk.javaapi, which replaces JavaConverters.
final class ScalaCollections {
    // These two have different return types in the two versions, so a compiled call would link on only one.
    private static final Method WRAP_ARRAY = find(Predef.class, "wrapRefArray", Object[].class);
    private static final Method UPDATED = find(Map.class, "updated", Object.class, Object.class);

    private ScalaCollections() {}

    static <T extends @Nullable Object> Iterator<T> asJava(scala.collection.Iterator<T> iterator) {
        return JavaConverters.asJavaIterator(iterator);
    }

    static <T extends @Nullable Object> scala.collection.Iterator<T> asScala(Iterator<T> iterator) {
        return JavaConverters.asScalaIterator(iterator);
    }

    /** The class of sequence that Spark itself puts in a row: a WrappedArray in 2.12, and an ArraySeq in 2.13. */
    static Object seqOf(@Nullable Object[] elements) {
        return invoke(WRAP_ARRAY, null, new Object[] {elements});
    }

    /** An immutable map of keys and values that alternate. */
    static Object mapOf(@Nullable Object[] entries) {
        Object map = Map$.MODULE$.empty();
        for (int index = 0; index < entries.length; index += 2) {
            map = invoke(UPDATED, map, entries[index], entries[index + 1]);
        }
        return map;
    }

    private static Method find(Class<?> owner, String name, Class<?>... parameters) {
        try {
            return owner.getMethod(name, parameters);
        } catch (NoSuchMethodException e) {
            throw new LinkageError("this Scala lacks " + e.getMessage() + ". Use Scala 2.12 or 2.13.", e);
        }
    }

    private static Object invoke(Method method, @Nullable Object receiver, @Nullable Object... arguments) {
        try {
            return method.invoke(receiver, arguments);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot call " + method + ".", e);
        }
    }
}
