package io.turnout.benchmarks.load;

/**
 * The traffic of one run. Publishers send to {@code psim.event.CAM.<n>.MD_START} in turn, and each subscriber has a
 * wildcard subscription of its own.
 *
 * @param size the bytes in a body
 * @param window the most messages in flight; with 1, each is timed until it is settled
 * @param keys the number of distinct routing keys, or {@link #NEVER_REPEATING}
 * @param idleBindings more bindings, which match nothing
 * @param offered messages a second, each timed from when it was due; or 0 for as many as the window allows
 */
public record Load(
        Mode mode,
        Feature feature,
        int size,
        int publishers,
        int subscribers,
        int window,
        int keys,
        int idleBindings,
        int offered) {
    /** Transient messages of 64 bytes from one publisher to one subscriber, 1,000 in flight. */
    public static final Load PLAIN = new Load(Mode.TRANSIENT, Feature.NONE, 64, 1, 1, 1000, 100, 0, 0);

    /** The number of keys that gives each message a key of its own. */
    public static final int NEVER_REPEATING = 0;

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
        if (size < 0 || publishers < 1 || subscribers < 1 || window < 1 || keys < 0 || idleBindings < 0) {
            throw new IllegalArgumentException("a load needs a publisher, a subscriber and a window");
        }
        if (mode == Mode.DURABLE && publishers > 1) {
            throw new IllegalArgumentException("a durable load has one publisher");
        }
    }

    /** Returns this load in another mode. */
    public Load withMode(Mode mode) {
        return new Load(mode, feature, size, publishers, subscribers, window, keys, idleBindings, offered);
    }

    /** Returns this load with a feature in use. */
    public Load with(Feature feature) {
        return new Load(mode, feature, size, publishers, subscribers, window, keys, idleBindings, offered);
    }

    /** Returns this load with another size of body. */
    public Load withSize(int size) {
        return new Load(mode, feature, size, publishers, subscribers, window, keys, idleBindings, offered);
    }

    /** Returns this load with another number of publishing connections. */
    public Load withPublishers(int publishers) {
        return new Load(mode, feature, size, publishers, subscribers, window, keys, idleBindings, offered);
    }

    /** Returns this load with another fan-out. */
    public Load withSubscribers(int subscribers) {
        return new Load(mode, feature, size, publishers, subscribers, window, keys, idleBindings, offered);
    }

    /** Returns this load with another number of messages in flight. */
    public Load withWindow(int window) {
        return new Load(mode, feature, size, publishers, subscribers, window, keys, idleBindings, offered);
    }

    /** Returns this load with another number of keys. */
    public Load withKeys(int keys) {
        return new Load(mode, feature, size, publishers, subscribers, window, keys, idleBindings, offered);
    }

    /** Returns this load with more bindings, which match nothing. */
    public Load withIdleBindings(int idleBindings) {
        return new Load(mode, feature, size, publishers, subscribers, window, keys, idleBindings, offered);
    }

    /** Returns this load at a fixed rate. */
    public Load offering(int offered) {
        return new Load(mode, feature, size, publishers, subscribers, window, keys, idleBindings, offered);
    }

    /** Message n is in lane n modulo this. A broker may reorder messages of different lanes only. */
    int lanes() {
        return publishers * priorities();
    }

    int priorities() {
        return feature == Feature.PRIORITIES ? 10 : 1;
    }

    int prefetch() {
        if (feature == Feature.PRIORITIES || feature == Feature.TTL) {
            return Math.max(1, window / 4); // they act only on messages that wait in the queue
        }
        // With one in flight there is slack, so that a delivery never waits for the previous acknowledgement.
        return window == 1 ? 1000 : Math.min(window, 0xFFFF);
    }
}
