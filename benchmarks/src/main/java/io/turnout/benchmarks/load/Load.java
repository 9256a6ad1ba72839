package io.turnout.benchmarks.load;

/**
 * The traffic of one run. One publisher sends to {@code psim.event.CAM.<n>.MD_START}, and each subscriber has its own
 * connection and a wildcard subscription.
 *
 * @param size the bytes in a body
 * @param window the most messages in flight; with 1, each is timed until it is settled
 * @param keys the number of distinct routing keys
 * @param idleBindings more wildcard bindings, which match nothing
 */
public record Load(Mode mode, int size, int subscribers, int window, int keys, int idleBindings) {
    /** Transient messages of 64 bytes to one subscriber, 1,000 in flight. */
    public static final Load PLAIN = new Load(Mode.TRANSIENT, 64, 1, 1000, 100, 0);

    /** What the broker must guarantee. */
    public enum Mode {
        /** Nothing is acknowledged. */
        TRANSIENT,
        /** Subscribers acknowledge each message separately. */
        ACK,
        /** As {@link #ACK}, with durable queues, persistent messages and confirms. */
        DURABLE
    }

    /** Checks the numbers. */
    public Load {
        if (size < Stamp.BYTES || subscribers < 1 || window < 1 || keys < 1 || idleBindings < 0) {
            throw new IllegalArgumentException(
                    "a load needs bodies of 8 bytes or more, a subscriber, a window and a key");
        }
    }

    /** Returns this load in another mode. */
    public Load withMode(Mode mode) {
        return new Load(mode, size, subscribers, window, keys, idleBindings);
    }

    /** Returns this load with another size of body. */
    public Load withSize(int size) {
        return new Load(mode, size, subscribers, window, keys, idleBindings);
    }

    /** Returns this load with another fan-out. */
    public Load withSubscribers(int subscribers) {
        return new Load(mode, size, subscribers, window, keys, idleBindings);
    }

    /** Returns this load with another number of messages in flight. */
    public Load withWindow(int window) {
        return new Load(mode, size, subscribers, window, keys, idleBindings);
    }

    /** With one in flight there is slack, so that a delivery never waits for the previous acknowledgement. */
    int prefetch() {
        return window == 1 ? 1000 : Math.min(window, 0xFFFF);
    }
}
