package io.turnout.benchmarks.embedded;

import io.turnout.benchmarks.matching.Workload;
import java.util.Arrays;
import java.util.stream.IntStream;

/** One contestant's way from a publishing thread to a handler on another, for events under 1,000 keys. */
abstract class Route implements AutoCloseable {
    static final byte MARK = 42;
    static final int KEYS = 1000;
    static final int BODY_BYTES = 64;

    final String[] keys = IntStream.range(0, KEYS).mapToObj(Workload::key).toArray(String[]::new);
    final byte[] body;

    Route() {
        this(BODY_BYTES);
    }

    Route(int bodyBytes) {
        body = newBody(bodyBytes);
    }

    static byte[] newBody(int bytes) {
        byte[] body = new byte[bytes];
        Arrays.fill(body, MARK);
        return body;
    }

    abstract void publish(int keyNumber) throws Exception;

    /** Publishes one event under each key. */
    void publishAll() throws Exception {
        for (int number = 0; number < KEYS; number++) {
            publish(number);
        }
    }
}
