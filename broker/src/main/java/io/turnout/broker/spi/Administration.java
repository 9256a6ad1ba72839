package io.turnout.broker.spi;

import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The broker as its operator sees it. Nothing here checks permissions. What it returns are copies, which any thread may
 * keep, and a virtual host that does not exist has nothing in it.
 */
public interface Administration {
    /** Adds up the whole broker, and gives the result as its one item. */
    Scan<Totals> sumTotals();

    /** As {@link #sumTotals}, in one turn, however many queues there are. */
    default Totals totals() {
        return sumTotals().toList().get(0);
    }

    /** Returns what publishers are blocked for, or null. Unlike {@link #totals}, this costs nothing. */
    @Nullable
    String shortage();

    boolean hasJournalFailed();

    Scan<ExchangeInfo> exchanges(String virtualHost);

    @Nullable
    ExchangeInfo exchange(String virtualHost, String name);

    Scan<QueueInfo> queues(String virtualHost);

    @Nullable
    QueueInfo queue(String virtualHost, String name);

    /** Lists the bindings that clients have made, which leaves out those of the nameless exchange. */
    Scan<BindingInfo> bindings(String virtualHost);

    /**
     * Returns a way to list those of the present bindings that still exist by then, but for ones to exclusive queues.
     * Both ends of each are in any list of queues or exchanges that is made in between.
     */
    Supplier<Scan<BindingInfo>> presentBindings(String virtualHost);

    /** Lists the clients that have been {@linkplain Client#identify identified}. */
    Scan<ConnectionInfo> connections();

    Scan<ChannelInfo> channels();

    Scan<ConsumerInfo> consumers(String virtualHost);

    Scan<ConsumerInfo> consumers(String virtualHost, String queue);

    /** Closes the connections of these names, and tells their peers why. */
    void closeConnections(Set<String> names, String reason);

    /** Deletes a virtual host, if it exists, with its queues and exchanges, and closes its connections. */
    void deleteVirtualHost(String name);

    /** Tells whether a long deletion has records yet to write. It does not wait for the disk. */
    boolean isDeleting();

    /** Returns a mark, for {@link #isSynced}, that covers every declaration and deletion so far. */
    long mark();

    /**
     * Tells whether all up to a mark would outlast a crash.
     *
     * @throws BrokerException {@code INTERNAL_ERROR} if it never will, because the journal has failed
     */
    boolean isSynced(long mark);
}
