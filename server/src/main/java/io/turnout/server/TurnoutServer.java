package io.turnout.server;

import io.turnout.broker.Users;
import io.turnout.engine.Engine;
import io.turnout.engine.spi.EngineAccess;
import io.turnout.integrations.gridappsd.server.TokenService;
import io.turnout.journal.Journal;
import io.turnout.journal.JournalBuilder;
import io.turnout.management.accounts.Accounts;
import io.turnout.management.definitions.Definitions;
import io.turnout.management.definitions.DefinitionsFile;
import io.turnout.management.http.BrowserGuard;
import io.turnout.management.http.HttpListener;
import io.turnout.transport.amqp.Amqp;
import io.turnout.transport.common.BrokerLoop;
import io.turnout.transport.common.Protocol;
import io.turnout.transport.common.ServerTls;
import io.turnout.transport.common.WireServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** An engine with its journal and listeners, as {@code turnout serve} runs it. */
public final class TurnoutServer implements AutoCloseable {
    private static final Duration DRAIN_TIME = Duration.ofSeconds(30);

    private final Engine engine;
    private final @Nullable Journal journal;
    private final Accounts accounts;
    private final WireServer wire;
    private final Map<Endpoint, InetSocketAddress> addresses = new EnumMap<>(Endpoint.class);

    private TurnoutServer(Engine engine, ServerSettings settings) throws IOException {
        this.engine = engine;
        settings.virtualHosts.forEach(engine::virtualHost);
        journal = settings.data == null ? null : attachJournal(engine, settings.data, settings);
        accounts = Accounts.open(engine, settings.roster(), journal);
        EngineAccess.of(engine).closeWithEngine(accounts);
        long sequenceAtStart = EngineAccess.of(engine).lastSequence();
        wire = wire(settings).start();
        accounts.countIn(wire.loop().memory().users);
        settings.listeners.keySet().stream()
                .filter(endpoint -> !endpoint.isHttp())
                .forEach(endpoint -> addresses.put(endpoint, wire.address(endpoint.protocolName())));
        if (settings.listeners.keySet().stream().anyMatch(Endpoint::isHttp)) {
            listenForHttp(settings, sequenceAtStart);
        }
    }

    /** Returns once every listener accepts connections. */
    public static TurnoutServer start(ServerSettings settings) {
        Exposure.check(settings);
        Engine engine = settings.engine.start();
        try {
            TurnoutServer server = new TurnoutServer(engine, settings);
            settings.attachments.forEach(start -> EngineAccess.of(engine).closeWithEngine(start.apply(server)));
            return server;
        } catch (IOException e) {
            engine.close();
            throw new UncheckedIOException(e);
        } catch (RuntimeException e) {
            engine.close();
            throw e;
        }
    }

    /** Returns the engine, on which in-process code meets the network's clients. */
    public Engine engine() {
        return engine;
    }

    /** Returns the journal, which a server in memory lacks. */
    public Optional<Journal> journal() {
        return Optional.ofNullable(journal);
    }

    /** As {@link WireServer#whenFailed}. */
    public CompletableFuture<Error> whenFailed() {
        return wire.whenFailed();
    }

    /** Returns where each listener is bound. */
    public Map<Endpoint, InetSocketAddress> addresses() {
        return Collections.unmodifiableMap(addresses);
    }

    /**
     * Returns where one listener is bound.
     *
     * @throws IllegalArgumentException if it is off
     */
    public InetSocketAddress address(Endpoint endpoint) {
        InetSocketAddress address = addresses.get(endpoint);
        if (address == null) {
            throw new IllegalArgumentException("this server does not listen for " + endpoint.protocolName());
        }
        return address;
    }

    /**
     * Delivers what was accepted, says goodbye to the clients, and syncs the journal.
     *
     * @throws IllegalStateException if it had to give up, as it does after 30 seconds with a full disk
     */
    @Override
    public void close() {
        boolean drained = engine.close(DRAIN_TIME);
        journal().ifPresent(Journal::close); // the engine only logs a journal's failure
        if (!drained) {
            throw new IllegalStateException(
                    "stopped after " + DRAIN_TIME.toSeconds() + " s with events still undelivered");
        }
    }

    Accounts accounts() {
        return accounts;
    }

    BrokerLoop loop() {
        return wire.loop();
    }

    /** This comes last, so that AMQP and STOMP clients do not wait for it. */
    private void listenForHttp(ServerSettings settings, long sequenceAtStart) {
        HttpListener http = new HttpListener(
                wire,
                accounts.users(),
                settings.tls,
                new BrowserGuard(settings.allowedHosts),
                () -> HttpRoutes.of(this, sequenceAtStart));
        EngineAccess.of(engine).closeWithEngine(http);
        settings.listeners.forEach((endpoint, address) -> {
            if (endpoint.isHttp()) {
                addresses.put(endpoint, http.listen(address, endpoint.isTls()));
            }
        });
        http.start();
    }

    private static Journal attachJournal(Engine engine, Path directory, ServerSettings settings) {
        JournalBuilder journal =
                Journal.builder(directory).retainBytes(settings.retainBytes).record(settings.recorded);
        Optional.ofNullable(settings.retainFor).ifPresent(journal::retainFor);
        Optional.ofNullable(settings.minFreeBytes).ifPresent(journal::minFreeBytes);
        Journal attached = journal.attach(engine);
        settings.journalPreparations.forEach(action -> action.accept(attached));
        return attached;
    }

    private WireServer.Builder wire(ServerSettings settings) {
        Users users = accounts.users();
        WireServer.Builder wire = WireServer.builder(engine).users(users);
        journal().ifPresent(wire::journal);
        if (settings.gridAppsD) {
            TokenService tokens = settings.data == null
                    ? new TokenService(users)
                    : TokenService.withKeyFile(users, settings.data.resolve("gridappsd.key"));
            wire.loginHook(tokens).messageHook(tokens);
        }
        Optional.ofNullable(settings.queueMemoryBytes).ifPresent(wire::memoryLimitBytes);
        Optional.ofNullable(settings.handshakeTimeout).ifPresent(wire::handshakeTimeout);
        Optional.ofNullable(settings.maxConnections).ifPresent(wire::maxConnections);
        Optional.ofNullable(settings.maxPendingLogins).ifPresent(wire::maxPendingLogins);
        Optional.ofNullable(settings.definitions)
                .ifPresent(file -> wire.prepare(
                        loop -> DefinitionsFile.load(new Definitions(engine, loop, accounts), file, settings.data)));
        settings.limits.forEach(wire::limit);
        settings.listeners.forEach((endpoint, address) -> {
            if (endpoint.isHttp()) {
                return;
            }
            ServerTls tls = settings.tlsOf(endpoint);
            if (tls == null) {
                wire.listen(protocol(endpoint, settings), address);
            } else {
                wire.listen(protocol(endpoint, settings), address, tls);
            }
        });
        return wire;
    }

    private static Protocol protocol(Endpoint endpoint, ServerSettings settings) {
        return switch (endpoint) {
            case AMQP, AMQPS -> Amqp.protocol();
            case STOMP, STOMPS -> settings.stomp.protocol();
            case STOMP_WEBSOCKET, STOMP_WEBSOCKET_TLS -> settings.stomp.webSocket();
            case HTTP, HTTPS -> throw new IllegalArgumentException("HTTP has a listener of its own");
        };
    }
}
