package io.muster.spark;

import java.util.Iterator;
import org.jspecify.annotations.Nullable;
import scala.collection.JavaConverters;

/** Converts between Java's and Scala's collections with calls that link on both Scala 2.12 and 2.13. */
@SuppressWarnings("deprecation") // Scala 2.12 lacks scala.jdk.javaapi, which replaces JavaConverters.
final class ScalaCollections {
    private ScalaCollections() {}

    static <T extends @Nullable Object> Iterator<T> asJava(scala.collection.Iterator<T> iterator) {
        return JavaConverters.asJavaIterator(iterator);
    }

    static <T extends @Nullable Object> scala.collection.Iterator<T> asScala(Iterator<T> iterator) {
        return JavaConverters.asScalaIterator(iterator);
    }
}
