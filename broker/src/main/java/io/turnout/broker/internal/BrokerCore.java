package io.turnout.broker.internal;

import static io.turnout.broker.spi.ReplyCode.NOT_ALLOWED;

import io.turnout.broker.Limit;
import io.turnout.broker.User;
import io.turnout.broker.internal.store.SteadyClock;
import io.turnout.broker.internal.store.Storage;
import io.turnout.broker.spi.Administration;
import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.BrokerRuntime;
import io.turnout.broker.spi.BrokerSettings;
import io.turnout.broker.spi.Client;
import io.turnout.broker.spi.LatencySink;
import io.turnout.broker.spi.Login;
import io.turnout.engine.Engine;
import io.turnout.engine.spi.EngineAccess;
import io.turnout.engine.spi.Inlet;
import io.turnout.journal.Journal;
import io.turnout.journal.spi.JournalAccess;
import io.turnout.journal.spi.RecordLog;
import java.net.SocketAddress;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Holds the broker's parts, and runs them in order once a turn. The event loop owns it and all that it holds. */
public final class BrokerCore implements BrokerRuntime {
    private static final int CATCH_UP_ROUNDS = 8;

    /** How long a client's own publishes are waited for, behind one that another thread is in the middle of. */
    private static final long CATCH_UP_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

    /** The sleep while the ring is busy with events for others, whose publishers would pay for each wake-up. */
    private static final long NAP_NANOS = TimeUnit.MICROSECONDS.toNanos(200);

    private static final long LONGEST_SLEEP_MILLIS = 1000;

    final EngineAccess engine;
    final Inlet inlet;
    final SteadyClock clock;
    final Storage storage;
    final Ledger ledger;
    final Hosts hosts;
    final Arrivals arrivals;
    final Intake intake;
    final DeadLetters deadLetters;
    final Dispatcher dispatcher = new Dispatcher();
    final Timers timers = new Timers();
    final Stamper stamper = new Stamper();
    /** Shows a message to a queue's selector. */
    final Envelope selected = new Envelope(null);

    final LatencySampler latencies;
    final long memoryLimitBytes;
    final TransactionSpace transactionSpace;
    final Tally tally = new Tally();
    final Quota queueQuota;
    final Quota exchangeQuota;
    final Quota bindingQuota;
    final Quota consumerQuota;
    long unsettledDeliveries;
    long unroutable;
    long refused;
    long droppedDeadLetters;

    private final BrokerSettings settings;
    private final Logins logins;
    final Set<BrokerClient> clients = new HashSet<>();
    private final UserChanges userChanges;
    private final ArrayDeque<BrokerClient> closing = new ArrayDeque<>();
    private long positionAtLastSleep;
    private boolean workedSinceSleep;
    private boolean intakeEnded;
    private boolean shuttingDown;
    private volatile boolean journalMoved;

    private BrokerCore(Engine owner, BrokerSettings settings, Runnable wake) {
        engine = (EngineAccess) owner;
        inlet = engine.openInlet();
        clock = new SteadyClock(settings.clock());
        latencies = new LatencySampler(engine::timeNanos);
        this.settings = settings;
        queueQuota = new Quota(Limit.QUEUES, settings);
        exchangeQuota = new Quota(Limit.EXCHANGES, settings);
        bindingQuota = new Quota(Limit.BINDINGS, settings);
        consumerQuota = new Quota(Limit.CONSUMERS, settings);
        memoryLimitBytes = settings.memoryLimitBytes();
        transactionSpace = new TransactionSpace(memoryLimitBytes);
        logins = new Logins(settings.users(), settings.loginHooks());
        if (settings.journal() != null) {
            JournalAccess journal = accessTo(settings.journal(), owner);
            RecordLog records = journal.openRecordLog(() -> {
                journalMoved = true;
                wake.run();
            });
            storage = new Storage(memoryLimitBytes, clock, journal, records);
            ledger = new JournalLedger(this, journal, records);
        } else {
            storage = new Storage(memoryLimitBytes, clock);
            ledger = Ledger.NONE;
        }
        hosts = new Hosts(this, owner, wake);
        arrivals = new Arrivals(this, wake);
        intake = new Intake(this, settings.messageHooks());
        deadLetters = new DeadLetters(this);
        userChanges = new UserChanges(settings.users(), wake);
    }

    public static BrokerRuntime open(Engine engine, BrokerSettings settings, Runnable wake) {
        BrokerCore core = new BrokerCore(engine, settings, wake);
        try {
            core.ledger.recover();
        } catch (RuntimeException e) {
            core.close();
            throw e;
        }
        return core;
    }

    private static JournalAccess accessTo(Journal journal, Engine engine) {
        if (!(journal instanceof JournalAccess access)) {
            throw new IllegalArgumentException(
                    "a server needs the journal that Journal.attach returned, and cannot keep queues in a "
                            + journal.getClass().getName());
        }
        if (!access.records(engine)) {
            throw new IllegalArgumentException("the journal in " + journal.directory() + " records another engine");
        }
        return access;
    }

    @Override
    public User authenticate(Login login, SocketAddress from) {
        return logins.authenticate(login, from);
    }

    @Override
    public User current(User user) {
        return logins.current(user);
    }

    @Override
    public void applyUserChanges() {
        userChanges.applyTo(clients);
    }

    @Override
    public int limit(Limit limit) {
        return settings.limit(limit);
    }

    @Override
    public Client connect(User user, String virtualHost, Runnable abort) {
        Host host = hosts.find(virtualHost);
        if (host == null) {
            throw new BrokerException(NOT_ALLOWED, "vhost " + virtualHost + " not found");
        }
        BrokerClient client = new BrokerClient(host, user, abort);
        clients.add(client);
        return client;
    }

    @Override
    public List<String> virtualHosts() {
        return hosts.names();
    }

    @Override
    public Administration administration() {
        return new Inspector(this);
    }

    @Override
    public int maxBodyBytes() {
        return engine.maxBodyBytes();
    }

    @Override
    public void sampleLatency(LatencySink sink) {
        latencies.reportTo(sink);
    }

    @Override
    public boolean poll() {
        applyUserChanges();
        if (journalMoved || storage.takeRetry()) {
            journalMoved = false;
            dispatcher.retryUnwritten();
        }
        boolean worked = round();
        worked |= dispatcher.dispatchBacklogs();
        worked |= storage.freePurged();
        storage.trim();
        ledger.endTurn();
        dispatcher.reportConfirms();
        worked |= arrivals.takeConcernedClients();
        workedSinceSleep |= worked;
        return worked;
    }

    @Override
    public long prepareToSleep() {
        if (dispatcher.hasWork()
                || deadLetters.hasWork()
                || hosts.hasWork()
                || storage.hasPurged()
                || !closing.isEmpty()) {
            return 0;
        }
        long dueMillis =
                Math.min(Math.min(timers.nextMillis(), deadLetters.retries.nextMillis()), ledger.nextUpkeepMillis());
        long nanos =
                TimeUnit.MILLISECONDS.toNanos(Math.max(0, Math.min(LONGEST_SLEEP_MILLIS, dueMillis - nowMillis())));
        if (arrivals.isHeldBack()) {
            return nanos;
        }
        boolean busyForOthers = arrivals.position() > positionAtLastSleep && !workedSinceSleep;
        workedSinceSleep = false;
        positionAtLastSleep = arrivals.position();
        if (!arrivals.isSettled() || !deadLetters.isEmpty() || busyForOthers) {
            return Math.min(nanos, NAP_NANOS);
        }
        return arrivals.wakeOnNextEvent() ? nanos : 0;
    }

    @Override
    public boolean hasRoom() {
        return inlet.hasRoom() && ledger.hasRoom();
    }

    @Override
    public @Nullable String shortage() {
        return storage.isMemoryShort() ? "low on memory" : ledger.shortage();
    }

    @Override
    public boolean isSettled() {
        return arrivals.isSettled() && !dispatcher.hasUnreportedConfirms();
    }

    @Override
    public void endIntake() {
        intakeEnded = true;
        inlet.flush();
    }

    @Override
    public void beginShutdown() {
        shuttingDown = true;
        clients.forEach(client -> client.setWritable(false));
    }

    @Override
    public void close() {
        try {
            beginShutdown();
            List.copyOf(clients).forEach(BrokerClient::close);
            finishClosing();
            arrivals.readLast();
            ledger.close();
        } finally {
            userChanges.close();
            hosts.close();
            arrivals.close();
            storage.close();
        }
    }

    long nowMillis() {
        return clock.millis();
    }

    Queue queueOf(long place) {
        return (Queue) storage.contentsOf(place).owner();
    }

    boolean hasEndedIntake() {
        return intakeEnded;
    }

    boolean isShuttingDown() {
        return shuttingDown;
    }

    /** Brings the queues up to date with all that clients have done, before one of them looks. */
    void catchUp() {
        round();
        for (int i = 1; i < CATCH_UP_ROUNDS && !deadLetters.isEmpty(); i++) {
            round();
        }
        if (arrivals.hasOwnEventsUnread()) {
            long start = System.nanoTime();
            while (arrivals.read()
                    && arrivals.hasOwnEventsUnread()
                    && !arrivals.isHeldBack()
                    && System.nanoTime() - start < CATCH_UP_NANOS) {
                Thread.onSpinWait();
            }
        }
    }

    void closeSoon(BrokerClient client) {
        closing.add(client);
    }

    void dropClientsOf(Host host) {
        clients.stream()
                .filter(client -> client.host == host)
                .forEach(client -> client.evict("vhost '" + host.name + "' is deleted"));
    }

    /** What is queued goes out before what arrives, so that the queues are empty again and arrivals take the fast path. */
    private boolean round() {
        clock.tick();
        latencies.onTurn(nowMillis());
        boolean worked = dispatcher.dispatch();
        arrivals.read();
        worked |= finishClosing();
        hosts.catchUp();
        timers.fire(nowMillis());
        worked |= dispatcher.dispatch();
        if (deadLetters.send()) {
            arrivals.read();
            dispatcher.dispatch();
            worked = true;
        }
        return worked;
    }

    private boolean finishClosing() {
        boolean any = !closing.isEmpty();
        for (BrokerClient client = closing.poll(); client != null; client = closing.poll()) {
            clients.remove(client);
            client.finishClosing();
        }
        return any;
    }
}
