package io.turnout.broker.spi;

import io.turnout.broker.Limit;
import io.turnout.broker.User;
import java.net.SocketAddress;
import java.util.List;

/** The way in for a connection. */
public interface Broker {
    /** The reason that clients are given once the server has begun to stop. */
    String STOPPING = "the server is stopping";

    /**
     * Checks credentials, at once. Listeners call this through their server, which slows down guessing.
     *
     * @throws BrokerException {@code ACCESS_REFUSED}, which does not say what was wrong
     */
    User authenticate(Login login, SocketAddress from);

    /**
     * Returns a user as changed since the login.
     *
     * @throws BrokerException {@code ACCESS_REFUSED} if the user has been removed
     */
    User current(User user);

    /** Brings open connections up to date with changes to users. It may evict any, so never call it in mid-frame. */
    void applyUserChanges();

    /**
     * Lets a user into a virtual host.
     *
     * @param abort closes the socket at once, for a cause that the broker cannot report as a refusal
     * @throws BrokerException {@code NOT_ALLOWED} if it does not exist or is closed to the user
     */
    Client connect(User user, String virtualHost, Runnable abort);

    /**
     * Routes and delivers what clients have published so far. Call it before each request other than a publish or a settlement, so
     * that the request sees their effects. It may write to any connection, so never call it with a frame half written.
     */
    void catchUp();

    List<String> virtualHosts();

    Administration administration();

    int limit(Limit limit);

    /** Returns the size of the largest body that can be published. */
    int maxBodyBytes();

    /** Starts to time deliveries, other than repeats and those from history. A later call replaces the sink. */
    void sampleLatency(LatencySink sink);
}
