package io.turnout.benchmarks.matching;

/** One contestant's table of bindings. */
interface TopicTable extends AutoCloseable {
    /** Adds a binding to a destination of its own, and returns what removes it. */
    Runnable bind(String pattern);

    /** Returns how many destinations the key reaches. */
    int match(byte[] bytes, int offset, int length) throws Exception;

    @Override
    default void close() {}
}
