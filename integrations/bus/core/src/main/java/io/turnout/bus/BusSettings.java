package io.turnout.bus;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Where and how to connect. The address's scheme chooses the plugin. Each {@code with} method returns a changed copy.
 *
 * <pre>{@code
 * BusSettings.of("amqp://alice:secret@localhost:5672/%2F").withRate(1000).withReceiveBuffer(100);
 * }</pre>
 */
public final class BusSettings {
    private static final Logger LOG = System.getLogger("io.turnout.bus");
    private static final int MAX_RECEIVE_BUFFER = 32_767; // the largest prefetch that ActiveMQ takes

    private final URI address;
    private @Nullable String user;
    private @Nullable String password;
    private @Nullable SSLContext tls;
    private double rate = Double.POSITIVE_INFINITY;
    private int sendBuffer = 10_000;
    private int receiveBuffer = 2_048;
    private Semaphore sockets = new Semaphore(Integer.MAX_VALUE);
    private Duration timeout = Duration.ofSeconds(10);
    private Consumer<BusException> errorHandler = error -> LOG.log(Level.WARNING, error.getMessage());

    private BusSettings(URI address) {
        this.address = address;
    }

    /** Returns the defaults for an address, which may hold {@code user:password@}, percent-encoded. */
    public static BusSettings of(String address) {
        URI uri;
        try {
            uri = new URI(address.strip()).parseServerAuthority();
        } catch (URISyntaxException e) { // its message would show the password
            throw new IllegalArgumentException("the bus address is not a URL: " + e.getReason());
        }
        if (uri.getScheme() == null || uri.getHost() == null) {
            throw new IllegalArgumentException("a bus address needs a scheme and a host, as in amqp://localhost:5672");
        }
        BusSettings settings = new BusSettings(uri);
        if (uri.getRawUserInfo() != null) {
            String[] login = uri.getRawUserInfo().replace("+", "%2B").split(":", 2);
            settings.user = URLDecoder.decode(login[0], UTF_8);
            settings.password = login.length == 2 ? URLDecoder.decode(login[1], UTF_8) : null;
        }
        return settings;
    }

    /** Replaces the address's login. With TLS and no password, RabbitMQ takes the client certificate as the login. */
    public BusSettings withLogin(@Nullable String user, @Nullable String password) {
        return changed(copy -> {
            copy.user = user;
            copy.password = password;
        });
    }

    /** Sets the trust and the client certificate of an {@code amqps} or {@code stomps} address. */
    public BusSettings withTls(SSLContext context) {
        return changed(copy -> copy.tls = context);
    }

    /** Limits each connection to this many messages a second; a faster sender waits. The default is no limit. */
    public BusSettings withRate(double messagesPerSecond) {
        require(messagesPerSecond > 0, "the rate must be above 0");
        return changed(copy -> copy.rate = messagesPerSecond);
    }

    /** Sets how many messages wait for a bus that is away; one more is refused. The default is 10,000. */
    public BusSettings withSendBuffer(int messages) {
        require(messages >= 0, "the send buffer must not be negative");
        return changed(copy -> copy.sendBuffer = messages);
    }

    /** Sets how many messages wait for each handler; the rest stay on the bus. The default is 2,048. */
    public BusSettings withReceiveBuffer(int messages) {
        require(messages >= 1 && messages <= MAX_RECEIVE_BUFFER, "the receive buffer must be from 1 to 32767");
        return changed(copy -> copy.receiveBuffer = messages);
    }

    /** Limits how many connections, of one socket each, are open at once under the result and all its copies. */
    public BusSettings withSocketLimit(int limit) {
        require(limit >= 1, "the socket limit must be at least 1");
        return changed(copy -> copy.sockets = new Semaphore(limit));
    }

    /** Sets how long to wait for a connection or an answer. The default is 10 seconds. */
    public BusSettings withTimeout(Duration patience) {
        require(patience.toMillis() >= 1, "the timeout must be at least a millisecond");
        return changed(copy -> copy.timeout = patience);
    }

    /** Sets who hears of faults that no call can throw, such as a lost connection. The default logs them. */
    public BusSettings withErrorHandler(Consumer<BusException> handler) {
        return changed(copy -> copy.errorHandler = handler);
    }

    /** Returns the address as given, secrets included. Show {@link #toString} to people instead. */
    public URI address() {
        return address;
    }

    public String scheme() {
        return address.getScheme().toLowerCase(Locale.ROOT);
    }

    public String host() {
        return address.getHost();
    }

    /** Returns the address's port, or else the plugin's usual one. */
    public int port(int usual) {
        return address.getPort() < 0 ? usual : address.getPort();
    }

    /** Returns the virtual host that the address's path names, if it names one. */
    public Optional<String> virtualHost() {
        String path = address.getPath();
        return path.length() > 1 ? Optional.of(path.substring(1)) : Optional.empty();
    }

    /**
     * Returns the value of the address's parameter, for a plugin that takes only this one.
     *
     * @throws IOException if the address has any other
     */
    public Optional<String> soleParameter(String name) throws IOException {
        String query = address.getQuery();
        if (query != null && (!query.startsWith(name + "=") || query.contains("&"))) {
            throw new IOException(name + " is the only parameter of an address that starts with " + scheme() + "://");
        }
        return Optional.ofNullable(query).map(parameter -> parameter.substring(name.length() + 1));
    }

    public @Nullable String user() {
        return user;
    }

    public @Nullable String password() {
        return password;
    }

    public @Nullable SSLContext tls() {
        return tls;
    }

    double rate() {
        return rate;
    }

    int sendBuffer() {
        return sendBuffer;
    }

    public int receiveBuffer() {
        return receiveBuffer;
    }

    public Duration timeout() {
        return timeout;
    }

    /** Tells the error handler of a fault. */
    public void report(BusException error) {
        try {
            errorHandler.accept(error);
        } catch (RuntimeException e) {
            LOG.log(Level.ERROR, "the error handler failed on: " + error.getMessage(), e);
        }
    }

    /** Returns the address without its login or keys. */
    @Override
    public String toString() {
        return scheme() + "://" + host() + (address.getPort() < 0 ? "" : ":" + address.getPort())
                + address.getRawPath();
    }

    Semaphore sockets() {
        return sockets;
    }

    private BusSettings changed(Consumer<BusSettings> change) {
        BusSettings copy = new BusSettings(address);
        copy.user = user;
        copy.password = password;
        copy.tls = tls;
        copy.rate = rate;
        copy.sendBuffer = sendBuffer;
        copy.receiveBuffer = receiveBuffer;
        copy.sockets = sockets;
        copy.timeout = timeout;
        copy.errorHandler = errorHandler;
        change.accept(copy);
        return copy;
    }

    private static void require(boolean condition, String rule) {
        if (!condition) {
            throw new IllegalArgumentException(rule);
        }
    }
}
