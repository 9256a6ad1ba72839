package io.turnout.server;

import io.turnout.broker.Limit;
import io.turnout.broker.User;
import io.turnout.engine.Engine;
import io.turnout.engine.EngineBuilder;
import io.turnout.engine.VirtualHost;
import io.turnout.journal.Journal;
import io.turnout.journal.JournalBuilder;
import io.turnout.management.accounts.HostEntry;
import io.turnout.management.accounts.Roster;
import io.turnout.management.http.BrowserGuard;
import io.turnout.server.notation.Addresses;
import io.turnout.server.notation.Quantities;
import io.turnout.transport.common.ServerTls;
import io.turnout.transport.stomp.Stomp;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link TurnoutServer} starts with. Each setter throws {@link IllegalArgumentException} for a value that cannot
 * work, so that the caller can say where the value came from.
 */
public final class ServerSettings {
    /** For {@link #retainBytes}: delete nothing for its size. */
    public static final long UNLIMITED = Long.MAX_VALUE;

    final EngineBuilder engine = Engine.builder();
    final Stomp.Builder stomp = Stomp.builder();
    final Map<Endpoint, InetSocketAddress> listeners =
            new EnumMap<>(Map.of(Endpoint.AMQP, Addresses.loopback(5672), Endpoint.STOMP, Addresses.loopback(61613)));
    final List<User> users = new ArrayList<>();
    final List<Function<TurnoutServer, AutoCloseable>> attachments = new ArrayList<>();
    final List<Consumer<Journal>> journalPreparations = new ArrayList<>();
    final Map<Limit, Integer> limits = new EnumMap<>(Limit.class);
    List<String> virtualHosts = List.of();
    List<String> recorded = List.of();
    List<String> allowedHosts = List.of();
    long retainBytes = 8L << 30;
    boolean gridAppsD;

    @Nullable
    Path data = Path.of("turnout-data");

    @Nullable
    Path definitions;

    @Nullable
    Duration retainFor;

    @Nullable
    Long minFreeBytes;

    @Nullable
    Long queueMemoryBytes;

    @Nullable
    Duration handshakeTimeout;

    @Nullable
    Integer maxConnections;

    @Nullable
    Integer maxPendingLogins;

    @Nullable
    ServerTls tls;

    /** Journals to this directory. The default is {@code turnout-data}. */
    public ServerSettings data(Path directory) {
        data = directory;
        return this;
    }

    /** Keeps no journal, so that nothing survives a restart. */
    public ServerSettings inMemory() {
        data = null;
        return this;
    }

    /** Returns the data directory, which a server in memory lacks. */
    public Optional<Path> dataDirectory() {
        return Optional.ofNullable(data);
    }

    /** Moves a listener, or with null turns it off. Only AMQP and STOMP start on: at their usual ports, on loopback. */
    public ServerSettings listen(Endpoint endpoint, @Nullable InetSocketAddress address) {
        listeners.compute(endpoint, (same, earlier) -> address);
        return this;
    }

    /** Gives the listeners that speak TLS their certificate. */
    public ServerSettings tls(ServerTls settings) {
        tls = settings;
        return this;
    }

    public boolean hasTls() {
        return tls != null;
    }

    /** Lists the virtual hosts other than {@code /}. */
    public ServerSettings virtualHosts(List<String> names) {
        virtualHosts = names.stream().map(HostEntry::named).map(HostEntry::name).toList();
        return this;
    }

    /** Tells whether the server will have this virtual host. */
    public boolean hasVirtualHost(String name) {
        return name.equals(VirtualHost.DEFAULT) || virtualHosts.contains(name);
    }

    /** Adds a user. A server that is given none has {@link User#guest}. */
    public ServerSettings user(User user) {
        users.add(user);
        return this;
    }

    /** Returns the users and virtual hosts that these settings give. */
    public Roster roster() {
        return Roster.of(users, virtualHosts);
    }

    /** Imports RabbitMQ's {@code definitions.json} at the start, before any client can connect. */
    public ServerSettings definitions(Path file) {
        definitions = file;
        return this;
    }

    /** Lists the host names under which HTTP is reached, besides {@code localhost} and addresses. */
    public ServerSettings allowedHosts(List<String> names) {
        allowedHosts = BrowserGuard.checked(names);
        return this;
    }

    /** Bounds the journal's history by size. The default is 8 GiB. */
    public ServerSettings retainBytes(long bytes) {
        journalChecks().retainBytes(bytes);
        retainBytes = bytes;
        return this;
    }

    /** Bounds the journal's history by age as well. */
    public ServerSettings retainFor(Duration age) {
        positive(age.toMillis());
        retainFor = age;
        return this;
    }

    /** Sets the free disk space below which publishers are held back. */
    public ServerSettings minFreeBytes(long bytes) {
        journalChecks().minFreeBytes(bytes);
        minFreeBytes = bytes;
        return this;
    }

    /** Records only the events that fit these patterns, and those that durable queues need. */
    public ServerSettings record(List<String> patterns) {
        if (patterns.isEmpty()) {
            throw new IllegalArgumentException("give at least one pattern; \"#\" records everything");
        }
        journalChecks().record(patterns);
        recorded = List.copyOf(patterns);
        return this;
    }

    /** Sets the size of the largest body. */
    public ServerSettings maxBodyBytes(long bytes) {
        engine.maxBodyBytes((int) Math.min(bytes, Integer.MAX_VALUE));
        return this;
    }

    /** Sets how much memory queues may take before publishers are held back. */
    public ServerSettings queueMemoryBytes(long bytes) {
        queueMemoryBytes = positive(bytes);
        return this;
    }

    /** Sets how long a new connection has to log in. */
    public ServerSettings handshakeTimeout(Duration timeout) {
        positive(timeout.toMillis());
        handshakeTimeout = timeout;
        return this;
    }

    /** Sets how many connections may be open. */
    public ServerSettings maxConnections(long count) {
        maxConnections = (int) Math.min(positive(count), Integer.MAX_VALUE);
        return this;
    }

    /** Sets how many connections may have yet to log in. */
    public ServerSettings maxPendingLogins(long count) {
        maxPendingLogins = (int) Math.min(positive(count), Integer.MAX_VALUE);
        return this;
    }

    /** Sets a limit on what clients may make. */
    public ServerSettings limit(Limit limit, long value) {
        limits.put(limit, limit.check(value));
        return this;
    }

    /** Lists the web pages that may open a STOMP WebSocket. The default is those served from this machine. */
    public ServerSettings allowedOrigins(List<String> origins) {
        stomp.allowedOrigins(origins);
        return this;
    }

    /** Names the virtual host of STOMP clients that name none. */
    public ServerSettings stompVirtualHost(String name) {
        if (!hasVirtualHost(name)) {
            throw new IllegalArgumentException(name + " is not one of the virtual hosts");
        }
        stomp.defaultVirtualHost(name);
        return this;
    }

    /** Serves GridAPPS-D's token login, and keeps its credentials from subscribers and the journal. */
    public ServerSettings gridAppsD(boolean enabled) {
        gridAppsD = enabled;
        return this;
    }

    /** Returns the patterns that the journal records, or none if it records everything. */
    public List<String> recorded() {
        return recorded;
    }

    /** Adds something to do with the journal, if there is one, before the first event is published. */
    public ServerSettings prepareJournal(Consumer<Journal> action) {
        journalPreparations.add(action);
        return this;
    }

    /** Adds something to start once the server listens, and to close before its listeners and journal. */
    public ServerSettings attach(Function<TurnoutServer, AutoCloseable> start) {
        attachments.add(start);
        return this;
    }

    /** Tells whether any event could come from outside the process: through a listener, or something attached. */
    public boolean isReachable() {
        return !listeners.isEmpty() || !attachments.isEmpty();
    }

    /** Says where events are kept, and how many. */
    public String describeHistory() {
        if (data == null) {
            return "in memory: no history is kept";
        }
        List<String> bounds = new ArrayList<>();
        if (retainBytes != UNLIMITED) {
            bounds.add(Quantities.formatBytes(retainBytes));
        }
        if (retainFor != null) {
            bounds.add(Quantities.format(retainFor));
        }
        return "journal in " + data.toAbsolutePath().normalize() + " keeps "
                + (bounds.isEmpty() ? "all" : "up to " + String.join(" and ", bounds) + " of") + " history";
    }

    /** Returns the TLS of a listener, or null for a plain one. */
    @Nullable
    ServerTls tlsOf(Endpoint endpoint) {
        if (endpoint.isTls() && tls == null) {
            throw new IllegalArgumentException("the " + endpoint.protocolName()
                    + " listener needs a certificate and key: give [tls], or --tls-cert and --tls-key");
        }
        return endpoint.isTls() ? tls : null;
    }

    /** The real builder needs the directory, which may be set later. */
    private static JournalBuilder journalChecks() {
        return Journal.builder(Path.of(""));
    }

    private static long positive(long value) {
        if (value <= 0) {
            throw new IllegalArgumentException("it must be above 0");
        }
        return value;
    }
}
