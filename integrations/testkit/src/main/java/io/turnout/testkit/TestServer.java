package io.turnout.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.turnout.broker.Permissions;
import io.turnout.broker.User;
import io.turnout.engine.Engine;
import io.turnout.engine.Event;
import io.turnout.server.Endpoint;
import io.turnout.server.ServerSettings;
import io.turnout.server.TurnoutServer;
import io.turnout.server.notation.Addresses;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;

/**
 * A server in memory, on free loopback ports, that remembers all that is published to it. Safe for any thread.
 *
 * <p>A pattern here is a topic pattern, which is matched with the routing key whatever the exchange and virtual host.
 * The events returned stay valid.
 */
public final class TestServer implements AutoCloseable {
    private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(10);

    private final TurnoutServer server;
    private final Recording recording;
    private final String user;
    private final String password;

    private TestServer(TurnoutServer server, String user, String password) {
        this.server = server;
        this.user = user;
        this.password = password;
        recording = Recording.of(server.engine());
    }

    /** Starts a server for guest/guest, where {@link WithTurnout} does not fit. The caller closes it. */
    public static TestServer start() {
        return start("guest", "guest");
    }

    /** As {@link #start()}, for another user, and with more virtual hosts than {@code /}. */
    public static TestServer start(String user, String password, String... virtualHosts) {
        ServerSettings settings = new ServerSettings()
                .inMemory()
                .virtualHosts(List.of(virtualHosts))
                .user(User.of(user, password).with(User.ANY_VIRTUAL_HOST, Permissions.ALL.withReplay()));
        for (Endpoint endpoint : List.of(Endpoint.AMQP, Endpoint.STOMP, Endpoint.STOMP_WEBSOCKET)) {
            settings.listen(endpoint, Addresses.loopback(0));
        }
        return new TestServer(TurnoutServer.start(settings), user, password);
    }

    /** Returns the address on which every port listens. */
    public String host() {
        return server.address(Endpoint.AMQP).getAddress().getHostAddress();
    }

    /** Returns the port for AMQP 0-9-1. */
    public int amqpPort() {
        return server.address(Endpoint.AMQP).getPort();
    }

    /** Returns the port for STOMP over TCP. */
    public int stompPort() {
        return server.address(Endpoint.STOMP).getPort();
    }

    /** Returns the URL for STOMP over WebSocket. */
    public String stompWebSocketUrl() {
        return "ws://" + Addresses.format(server.address(Endpoint.STOMP_WEBSOCKET)) + "/ws";
    }

    /** Returns the name to log in with. */
    public String user() {
        return user;
    }

    /** Returns the password to log in with. */
    public String password() {
        return password;
    }

    /** Returns the URI of the virtual host {@code /}, with the login. */
    public String amqpUri() {
        return amqpUri("/");
    }

    /** Returns the URI of a virtual host, with the login. */
    public String amqpUri(String virtualHost) {
        return "amqp://" + escape(user) + ":" + escape(password) + "@" + host() + ":" + amqpPort() + "/"
                + escape(virtualHost);
    }

    /** Returns the engine, to publish to the code under test or to answer it. */
    public Engine engine() {
        return server.engine();
    }

    /**
     * Returns the first event that matches, and waits up to 10 seconds for one.
     *
     * @throws AssertionError if none comes; it lists the keys that did
     */
    public Event awaitPublished(String pattern) {
        return awaitPublished(pattern, 1).get(0);
    }

    /** As {@link #awaitPublished(String)}, for the first {@code count} events that match. */
    public List<Event> awaitPublished(String pattern, int count) {
        return awaitPublished(pattern, count, DEFAULT_TIMEOUT);
    }

    /** As {@link #awaitPublished(String, int)}, with another timeout. */
    public List<Event> awaitPublished(String pattern, int count, Duration timeout) {
        try {
            return recording.await(pattern, count, timeout);
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
    }

    /** Returns the matching events that the server has accepted so far, which includes all that it has confirmed. */
    public List<Event> published(String pattern) {
        try {
            return recording.matching(pattern);
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
    }

    /** Forgets what has been published so far. Queues keep their messages. */
    public void clearPublished() {
        recording.clear();
    }

    /** Stops the server. What was published can still be inspected. */
    @Override
    public void close() {
        server.close();
    }

    private static String escape(String part) {
        return URLEncoder.encode(part, UTF_8).replace("+", "%20");
    }

    private static AssertionError interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new AssertionError("interrupted while waiting for events", cause);
    }
}
