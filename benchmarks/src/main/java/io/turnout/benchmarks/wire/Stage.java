package io.turnout.benchmarks.wire;

import io.turnout.benchmarks.load.Address;
import io.turnout.benchmarks.load.Protocol;
import io.turnout.benchmarks.table.Attempt;
import io.turnout.testsupport.Scratch;
import java.io.IOException;
import java.net.ConnectException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Keeps one broker running for all its rows, and starts it when a row first needs it. */
final class Stage implements AutoCloseable {
    private static final Duration START_TIMEOUT = Duration.ofSeconds(30);
    private static final Duration RETRY = Duration.ofMillis(5);

    private final Broker broker;
    private final Set<Protocol> protocols;
    private final Scratch scratch = Scratch.create();
    private final Scratch data = new Scratch(scratch.path().resolve("data"));
    private final Certificate certificate = new Certificate(scratch.path());
    private final Set<Protocol> used = EnumSet.noneOf(Protocol.class);
    private volatile @Nullable Running running;

    /** What a client does with a broker's address. */
    interface Client<T> {
        T connect(Address address) throws IOException;
    }

    Stage(Broker broker, Set<Protocol> protocols) {
        this.broker = broker;
        this.protocols = protocols;
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    Running running() throws IOException {
        Running current = running;
        return current != null ? current : start(protocols);
    }

    /** Starts the broker with no data. It must have been stopped. */
    Running start(Set<Protocol> wanted) throws IOException {
        Running started = new Launcher(Files.createDirectories(data.path()), wanted, certificate).start(broker);
        running = started;
        return started;
    }

    /** Runs a client as soon as the broker accepts connections. */
    <T> T connect(Protocol protocol, Client<T> client) throws IOException {
        Running process = running();
        Address address = new Address(protocol, process.port(protocol), protocol.isTls() ? certificate.trust() : null);
        long deadline = System.nanoTime() + START_TIMEOUT.toNanos();
        while (true) {
            try {
                return client.connect(address);
            } catch (ConnectException e) {
                if (!process.process().isAlive() || System.nanoTime() - deadline > 0) {
                    throw new IOException("the broker did not start", e);
                }
                LockSupport.parkNanos(RETRY.toNanos());
            }
        }
    }

    Path dataDirectory() {
        return data.path();
    }

    /** Tells whether this is the running broker's first load on the protocol. */
    boolean takeFirstUse(Protocol protocol) {
        return used.add(protocol);
    }

    /** Ends the broker after a failure, whose remains must not slow the next row. */
    void abandon() {
        Running current = running;
        Attempt.toTidy(() -> System.err.print(current == null ? "" : current.lastWords()));
        Attempt.toTidy(this::stop);
    }

    /** Ends the broker, and deletes its data. */
    synchronized void stop() {
        Running current = running;
        running = null;
        used.clear();
        if (current != null) {
            current.close();
        }
        data.close();
    }

    @Override
    public void close() {
        Attempt.toTidy(this::stop);
        Attempt.toTidy(scratch::close);
    }
}
