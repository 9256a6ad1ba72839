package io.turnout.broker.spi;

import io.turnout.broker.User;

/** A logged-in connection to one virtual host. It owns its sessions and its exclusive queues. */
public interface Client {
    User user();

    String virtualHost();

    /** Has this client listed among the connections. */
    void identify(Peer peer);

    /** Notes, for that list, whether the socket is left unread for a shortage. The connection base class calls this. */
    void setBlocked(boolean blocked);

    Session openSession(SessionListener listener);

    /**
     * Looks at the events of an exchange, of any type, whose keys match a topic pattern.
     *
     * @throws BrokerException if the exchange is missing, or the user could not bind to it with that pattern
     */
    Watch watch(String exchange, String pattern);

    /**
     * Sets how the peer is told that the broker is closing its connection, and why. Without this it is dropped. The
     * connection base class calls this.
     */
    void onEviction(java.util.function.Consumer<String> goodbye);

    /** Holds deliveries back while the socket is behind. The connection base class calls this. */
    default void setWritable(boolean writable) {
        allowDeliveriesUpTo(writable ? Integer.MAX_VALUE : -1);
    }

    /** As {@link #setWritable}, but holds them back from the first whose body and properties are larger than this. */
    void allowDeliveriesUpTo(int bytes);

    /** Tells whether this client has published since the last call. The connection base class calls this. */
    boolean takePublished();

    /** Runs the decoder in a slice of the event loop: now, or if the client is waiting for its turn, then. */
    void handleInput(Runnable decoder);

    /**
     * Tells whether to leave the rest of the input, because this client's slice is spent or it has a long operation under way. The
     * decoder is then run again in its turn. The connection base class calls this.
     */
    boolean mustWait(Runnable decoder);

    /**
     * Tells whether output must wait, because it may report an operation that is still under way, or a durable declaration that is
     * not yet on disk. The connection base class calls this.
     */
    boolean awaitsSync();

    /**
     * Closes every session and deletes the exclusive queues. It may be called from a listener or a receiver: they fall
     * silent at once, and the rest begins with the next turn or {@link Broker#catchUp}. Closing again does nothing.
     */
    void close();
}
