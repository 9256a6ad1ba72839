package io.turnout.broker.spi;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The broker as its operator sees it. Nothing here checks permissions. What it returns are copies, which any thread may
 * keep, and a virtual host that does not exist has nothing in it.
 */
public interface Administration {
    Totals totals();

    /** Returns what publishers are blocked for, or null. Unlike {@link #totals}, this costs nothing. */
    @Nullable
    String shortage();

    boolean hasJournalFailed();

    List<ExchangeInfo> exchanges(String virtualHost);

    List<QueueInfo> queues(String virtualHost);

    @Nullable
    QueueInfo queue(String virtualHost, String name);

    /** Lists the bindings that clients have made, which leaves out those of the nameless exchange. */
    List<BindingInfo> bindings(String virtualHost);

    /** Lists the clients that have been {@linkplain Client#identify identified}. */
    List<ConnectionInfo> connections();

    List<ChannelInfo> channels();

    List<ConsumerInfo> consumers();

    /** Closes the connections of these names, and tells their peers why. */
    void closeConnections(Set<String> names, String reason);

    /** Deletes a virtual host, if it exists, with its queues and exchanges, and closes its connections. */
    void deleteVirtualHost(String name);

    /** Returns a mark, for {@link #isSynced}, that covers every declaration and deletion so far. */
    long mark();

    /**
     * Tells whether all up to a mark would outlast a crash.
     *
     * @throws BrokerException {@code INTERNAL_ERROR} if it never will, because the journal has failed
     */
    boolean isSynced(long mark);
}
