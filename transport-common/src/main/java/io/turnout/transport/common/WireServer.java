package io.turnout.transport.common;

import io.netty.util.internal.PlatformDependent;
import io.turnout.broker.Limit;
import io.turnout.broker.LoginHook;
import io.turnout.broker.MessageHook;
import io.turnout.broker.User;
import io.turnout.broker.Users;
import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.BrokerSettings;
import io.turnout.broker.spi.Login;
import io.turnout.broker.spi.MemoryBudget;
import io.turnout.engine.Engine;
import io.turnout.engine.spi.EngineAccess;
import io.turnout.journal.Journal;
import io.turnout.journal.spi.JournalAccess;
import io.turnout.transport.common.connection.ConnectionLimits;
import io.turnout.transport.common.internal.loop.ServerLoop;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Serves an engine to network clients, with queues, on one thread of its own. Safe for any thread.
 *
 * <pre>{@code
 * WireServer server = WireServer.builder(engine)
 *         .journal(journal)
 *         .listen(Amqp.protocol(), new InetSocketAddress("127.0.0.1", 5672))
 *         .start();
 * }</pre>
 */
public final class WireServer implements AutoCloseable {
    private static final long END_INTAKE_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final ServerLoop loop;
    private final EngineAccess engine;
    private final BrokerLoop broker;
    private final List<Listener> listeners = new CopyOnWriteArrayList<>();

    private WireServer(ServerLoop loop, EngineAccess engine, MemoryBudget memory) {
        this.loop = loop;
        this.engine = engine;
        broker = new BrokerLoop(loop.broker(), loop.executor(), loop::isStopping, loop::fail, memory);
    }

    public static Builder builder(Engine engine) {
        return new Builder(engine);
    }

    /**
     * Returns where the first listener for a protocol, such as {@code "amqp"}, is bound. Over TLS the name has an s
     * after it. This is how to learn a port that the system picked.
     *
     * @throws IllegalArgumentException if nothing listens for it
     */
    public InetSocketAddress address(String protocolName) {
        return listeners.stream()
                .filter(listener -> listener.name().equals(protocolName))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("this server does not listen for " + protocolName))
                .address();
    }

    /**
     * Returns a future that completes if an {@code Error}, such as a lack of heap, ends this server. By then its listeners and
     * connections are closed. What it had confirmed is in the journal, and a new server recovers that as after a crash.
     */
    public CompletableFuture<Error> whenFailed() {
        return loop.whenFailed();
    }

    /** Returns the way to this server's broker, for administration. */
    public BrokerLoop loop() {
        return broker;
    }

    /**
     * Checks a login that came by some other way than these listeners, such as HTTP, under the same rules. After failures
     * from the same address that takes a while; cancel the result if the peer leaves. It is completed on the event loop,
     * and fails with a {@link BrokerException} if the login is refused.
     */
    public CompletableFuture<User> logIn(Login login, SocketAddress from) {
        return loop.logIn(login, from);
    }

    /**
     * Stops reading from clients, waits for the handlers of what has been published, sends the confirms that are due, says goodbye
     * to each client and saves the queues. It returns when all that is done. Closing its engine or journal does this too.
     * Under a lock that a handler needs, it leaves this to another thread.
     */
    @Override
    public void close() {
        if (loop.isRunningElsewhere() && !engine.isClosing()) {
            // Handlers may still publish events for the queues, so no client may give them more to do.
            loop.endIntake(END_INTAKE_NANOS);
            if (!engine.drain(this::mayHoldUpRing) && engine.isWaitingForCallersLock()) {
                new Thread(this::close, "turnout-server-closer").start();
                return;
            }
        }
        loop.stop();
    }

    private boolean mayHoldUpRing() {
        try {
            return broker.call(running -> running.administration().shortage() != null);
        } catch (BrokerLoop.UnavailableException stoppedOrStuck) {
            return true;
        }
    }

    /** The options of a server. */
    public static final class Builder {

        private final Engine engine;
        private final List<Listener> listeners = new ArrayList<>();
        private final List<LoginHook> loginHooks = new ArrayList<>();
        private final List<MessageHook> messageHooks = new ArrayList<>();
        private final Map<Limit, Integer> limits = new EnumMap<>(Limit.class);
        private @Nullable Journal journal;
        private @Nullable Users users;
        private long memoryLimitBytes = BrokerSettings.defaultMemoryLimitBytes();
        private Duration handshakeTimeout = Duration.ofSeconds(10);
        private int maxConnections;
        private Consumer<BrokerLoop> preparation = loop -> {};
        private int maxPendingLogins = 10_000;

        private Builder(Engine engine) {
            this.engine = engine;
        }

        /** Adds a listener. Port 0 has the system pick one. */
        public Builder listen(Protocol protocol, InetSocketAddress address) {
            listeners.add(new Listener(protocol, address, null));
            return this;
        }

        /** Adds a listener that speaks only TLS. */
        public Builder listen(Protocol protocol, InetSocketAddress address, ServerTls tls) {
            listeners.add(new Listener(protocol, address, tls));
            return this;
        }

        /** Keeps durable queues and long backlogs in this engine's journal. Without one, all is in memory. */
        public Builder journal(Journal journal) {
            this.journal = journal;
            return this;
        }

        /** Sets who may log in. The default is {@link User#guest} alone. */
        public Builder users(Users users) {
            this.users = users;
            return this;
        }

        /** Adds a way to log in. Hooks are asked in order, before the password is checked. */
        public Builder loginHook(LoginHook hook) {
            loginHooks.add(hook);
            return this;
        }

        /** Adds a hook that sees each message from a client. Hooks run in order. */
        public Builder messageHook(MessageHook hook) {
            messageHooks.add(hook);
            return this;
        }

        /**
         * Sets how much memory queues may take before publishers are blocked: this much off the heap for messages, and
         * as much on it for their index. Connections may hold half as much each way. The default is 40% of the largest heap.
         */
        public Builder memoryLimitBytes(long bytes) {
            if (bytes <= 0) {
                throw new IllegalArgumentException("the memory limit must be above 0, not " + bytes);
            }
            memoryLimitBytes = bytes;
            return this;
        }

        /**
         * Sets how many connections may be open, over all listeners; one more is closed at once. The default leaves
         * 1,024 of the process's file descriptors, or half if that is fewer, for other uses, and is at most 100,000.
         */
        public Builder maxConnections(int count) {
            if (count <= 0) {
                throw new IllegalArgumentException("the connection limit must be above 0, not " + count);
            }
            maxConnections = count;
            return this;
        }

        /** Sets how many connections may have yet to log in; one more closes the oldest. The default is 10,000. */
        public Builder maxPendingLogins(int count) {
            if (count <= 0) {
                throw new IllegalArgumentException("the limit on pending logins must be above 0, not " + count);
            }
            maxPendingLogins = count;
            return this;
        }

        /** Sets a limit on what clients may make. */
        public Builder limit(Limit limit, int value) {
            limits.put(limit, limit.check(value));
            return this;
        }

        /** Sets how long a new connection has to log in. The default is 10 seconds. */
        public Builder handshakeTimeout(Duration timeout) {
            if (timeout.isNegative() || timeout.isZero()) {
                throw new IllegalArgumentException("the handshake timeout must be above 0, not " + timeout);
            }
            handshakeTimeout = timeout;
            return this;
        }

        /** Sets what to do, such as declaring queues, after recovery and before the first client can connect. */
        public Builder prepare(Consumer<BrokerLoop> action) {
            preparation = action;
            return this;
        }

        /**
         * Recovers the durable queues, and returns once every listener accepts connections.
         *
         * @throws UncheckedIOException if an address cannot be listened on
         */
        public WireServer start() {
            EngineAccess access = EngineAccess.of(engine);
            MemoryBudget memory = new MemoryBudget(
                    Runtime.getRuntime().maxMemory(),
                    PlatformDependent.maxDirectMemory(),
                    memoryLimitBytes,
                    access.maxBodyBytes());
            BrokerSettings settings = new BrokerSettings(
                    journal,
                    users != null ? users : Users.of(User.guest()),
                    List.copyOf(loginHooks),
                    List.copyOf(messageHooks),
                    memory,
                    InstantSource.system(),
                    Map.copyOf(limits));
            ServerLoop loop = ServerLoop.start(
                    engine, settings, new ConnectionLimits(handshakeTimeout, maxConnections, maxPendingLogins));
            WireServer server = new WireServer(loop, access, memory);
            try {
                preparation.accept(server.broker);
                listeners.forEach(listener -> server.listeners.add(Acceptor.listen(listener, loop)));
                access.beforeClosingInlets(loop::endIntake);
                access.closeWithEngine(server);
                if (journal != null) {
                    JournalAccess.of(journal).stopBeforeClosing(server::close);
                }
                return server;
            } catch (RuntimeException e) {
                server.close();
                throw e;
            }
        }
    }
}
