package io.turnout.benchmarks;

import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Puts a JMH class in the table that {@code turnout bench} prints. The class's benchmark methods are named after the
 * contestants, one operation is one event, and each combination of its parameters is a line of its own.
 *
 * <pre>{@code
 * @Row(name = "Publish, key as text", peers = "vertx", target = 2)
 * @Row(name = "Publish, pre-resolved key", turnout = "turnoutResolved", peers = "aeron", target = 1)
 * public class PublishBenchmark { ... }
 * }</pre>
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@Repeatable(Row.List.class)
public @interface Row {
    /** The work measured, in a few words. */
    String name();

    /** How many times better than the best of the peers Turnout means to be; 0 for no target. */
    double target() default 0;

    /** The ratios to reach against single peers, each written {@code method=ratio}. */
    String[] targets() default {};

    /** The longest that Turnout means to take, in nanoseconds; 0 for no such target. */
    double atMostNanos() default 0;

    /** A parameter value, written {@code name=value}, at which Turnout stands in for the peers. */
    String against() default "";

    /** The charts that show this row, over the one parameter that it leaves open. */
    Chart[] chart() default {};

    /** Whether Turnout allocates here by design. In any other row, more than 0.01 bytes per event is a miss. */
    boolean allocates() default false;

    /** The method that measures Turnout. */
    String turnout() default "turnout";

    /** The methods that measure the peers; by default, all whose names do not start with {@code turnout}. */
    String[] peers() default {};

    /** Limits the row to these parameter values, each written {@code name=value}. A name may be repeated. */
    String[] params() default {};

    /** The percentile to compare in place of the mean, which the class reports as a counter such as {@code p99}. */
    int percentile() default 0;

    /** Holds a class's rows. */
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE)
    @interface List {
        /** The rows, in the table's order. */
        Row[] value();
    }
}
