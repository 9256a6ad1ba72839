package io.turnout.benchmarks.bus;

/** How large {@link Traffic}'s messages are, and whether each waits for the one before. */
public enum Shape {
    SMALL(64),
    LARGE(16 * 1024),
    ONE_AT_A_TIME(64);

    final int bodyBytes;

    Shape(int bodyBytes) {
        this.bodyBytes = bodyBytes;
    }
}
