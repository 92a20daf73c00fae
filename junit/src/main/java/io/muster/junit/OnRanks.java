package io.muster.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * In place of {@code @Test}: runs a method on every rank of a new group, once for each size. A parameter of type
 * {@link io.muster.Communicator} gets the rank's communicator, and JUnit fills in any others.
 *
 * <p>A failure names the rank that failed first. A test that does not end in time fails with what each rank waits for.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@TestTemplate
@ExtendWith(OnRanksExtension.class)
public @interface OnRanks {
    /** The sizes of the groups. */
    int[] value() default 2;

    /**
     * Whether each rank is a JVM of its own, with its own test instance and its own run of {@code @BeforeEach} and the
     * like. Otherwise ranks are threads, and share those.
     */
    boolean processes() default false;

    /** Settings for all ranks, each as {@code name=value}. */
    String[] settings() default {};

    /** The time after which the test fails, such as {@code 10s}. The default is that of {@link Ranks#within}. */
    String timeout() default "";
}
