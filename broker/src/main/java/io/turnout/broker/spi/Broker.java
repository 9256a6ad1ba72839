package io.turnout.broker.spi;

import io.turnout.broker.User;
import java.net.SocketAddress;
import java.util.List;

/** The way in for a connection. */
public interface Broker {
    /**
     * Checks credentials.
     *
     * @throws BrokerException {@code ACCESS_REFUSED}, which does not say what was wrong
     */
    User authenticate(String login, String password, SocketAddress from);

    /**
     * Lets a user into a virtual host.
     *
     * @param abort closes the socket at once, for a cause that the broker cannot report as a refusal
     * @throws BrokerException {@code NOT_ALLOWED} if it does not exist or is closed to the user
     */
    Client connect(User user, String virtualHost, Runnable abort);

    List<String> virtualHosts();

    Administration administration();

    /** Returns the size of the largest body that can be published. */
    int maxBodyBytes();

    /** Starts to time deliveries, other than repeats and those from history. A later call replaces the sink. */
    void sampleLatency(LatencySink sink);
}
