package io.turnout.broker;

import io.turnout.engine.Slice;

/** A message in the hands of a {@link MessageHook}, valid during that call. Its slices are read-only. */
public interface Publication {
    /** Returns who is publishing. */
    User user();

    String virtualHost();

    String exchange();

    Slice key();

    /** Returns AMQP's property flags and property list, or no bytes. */
    Slice properties();

    Slice body();

    /** Sends the message on with other properties, which must stay unchanged until this hook's next call. */
    void replaceProperties(Slice properties);

    /**
     * Hands a message straight to the publishing connection's own consumer of a queue. It is never stored, journalled
     * or shown to anyone else, so it may hold a secret.
     *
     * @return false if that connection has no consumer on the queue
     */
    boolean replyPrivately(String queue, Slice properties, Slice body);

    /**
     * Has a queue deleted when its last consumer leaves, and not recovered after a restart. This does nothing unless the
     * queue is empty, the publishing connection consumes it, and its user may delete it.
     */
    void deleteWhenUnused(String queue);
}
