package io.turnout.broker.assembly;

import io.turnout.broker.Limit;
import io.turnout.broker.User;
import io.turnout.broker.internal.loop.Lifecycle;
import io.turnout.broker.internal.loop.Quotas;
import io.turnout.broker.internal.loop.Scheduler;
import io.turnout.broker.internal.loop.SteadyClock;
import io.turnout.broker.internal.loop.TimeSlice;
import io.turnout.broker.internal.loop.Timers;
import io.turnout.broker.internal.loop.Turn;
import io.turnout.broker.internal.model.Hosts;
import io.turnout.broker.internal.model.Logins;
import io.turnout.broker.internal.queue.Arrivals;
import io.turnout.broker.internal.queue.Counters;
import io.turnout.broker.internal.queue.DeadLetters;
import io.turnout.broker.internal.queue.Dispatcher;
import io.turnout.broker.internal.queue.Feeds;
import io.turnout.broker.internal.queue.OwnEvents;
import io.turnout.broker.internal.queue.Queues;
import io.turnout.broker.internal.session.AckTimers;
import io.turnout.broker.internal.session.Clients;
import io.turnout.broker.internal.session.Confirmer;
import io.turnout.broker.internal.session.DeliveryMeter;
import io.turnout.broker.internal.session.Intake;
import io.turnout.broker.internal.session.LatencySampler;
import io.turnout.broker.internal.session.Sessions;
import io.turnout.broker.internal.session.UserChanges;
import io.turnout.broker.internal.store.Contents;
import io.turnout.broker.internal.store.JournalPersistence;
import io.turnout.broker.internal.store.Persistence;
import io.turnout.broker.internal.store.QueueSource;
import io.turnout.broker.internal.store.Storage;
import io.turnout.broker.spi.Administration;
import io.turnout.broker.spi.BrokerRuntime;
import io.turnout.broker.spi.BrokerSettings;
import io.turnout.broker.spi.Client;
import io.turnout.broker.spi.LatencySink;
import io.turnout.broker.spi.Login;
import io.turnout.broker.spi.MemoryBudget;
import io.turnout.engine.Engine;
import io.turnout.engine.Slice;
import io.turnout.engine.spi.EngineAccess;
import io.turnout.engine.spi.Inlet;
import io.turnout.engine.spi.RingReader;
import io.turnout.journal.Journal;
import io.turnout.journal.spi.JournalAccess;
import io.turnout.journal.spi.RecordLog;
import java.net.SocketAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts a broker's parts together, giving each those that it needs. The event loop owns it and all of them. */
public final class RunningBroker implements BrokerRuntime, Turn {
    /** A replica's timers do not run, and it reads the ring only to keep it from filling. */
    private static final long REPLICA_SLEEP_NANOS = 1_000_000_000;

    /** What a system call or a new buffer costs, beside its bytes. */
    private static final int OUTPUT_STEPS = 64;

    private final EngineAccess engine;
    private final BrokerSettings settings;
    private final Lifecycle lifecycle = new Lifecycle();
    private final Scheduler scheduler = new Scheduler();
    private final SteadyClock clock;
    private final RingReader reader;
    private final OwnEvents own;
    private final Storage storage;
    private final Persistence persistence;
    private final Hosts hosts;
    private final Queues queues;
    private final Arrivals arrivals;
    private final Clients clients;
    private final Logins logins;
    private final UserChanges userChanges;
    private final LatencySampler latencies;
    private final Inspector inspector;
    private final Turns turns;
    /** Null once this broker is the writer. */
    private @Nullable DurableState replica;

    private volatile boolean journalMoved;
    private @Nullable Error failure;

    private RunningBroker(Engine owner, @Nullable JournalAccess journal, BrokerSettings settings, Runnable wake) {
        engine = EngineAccess.of(owner);
        this.settings = settings;
        MemoryBudget budget = settings.memory();
        Inlet inlet = engine.openInlet();
        clock = new SteadyClock(settings.clock());
        Timers timers = new Timers(clock, scheduler);
        Quotas quotas = Quotas.of(settings, budget.topology);
        Counters counters = new Counters();

        if (journal == null) {
            storage = new Storage(budget, clock);
            persistence = Persistence.NONE;
        } else {
            RecordLog records = journal.openRecordLog(() -> {
                journalMoved = true;
                wake.run();
            });
            storage = new Storage(budget, clock, journal, records, wake);
            persistence = new JournalPersistence(storage, new LiveQueues(), journal, records);
        }
        hosts = new Hosts(owner, engine, persistence, quotas, lifecycle, scheduler, wake);

        reader = engine.openReader("wire server", wake);
        own = new OwnEvents(inlet, reader);
        Dispatcher dispatcher = new Dispatcher(storage, scheduler);
        DeadLetters deadLetters =
                new DeadLetters(own, storage, persistence, scheduler, timers, counters, clock, budget.backlogs);
        queues = new Queues(reader, storage, persistence, timers, dispatcher, deadLetters, lifecycle, quotas.queues());
        arrivals = new Arrivals(engine, reader, own, storage, persistence, deadLetters, counters);

        latencies = new LatencySampler(engine::timeNanos);
        Confirmer confirmer = new Confirmer(own, arrivals, persistence);
        AckTimers ackTimers = new AckTimers(clock, settings.limit(Limit.CONSUMER_TIMEOUT_MILLIS));
        DeliveryMeter deliveries = new DeliveryMeter(counters.messages, latencies, budget);
        Sessions sessions = new Sessions(
                new Intake(
                        own,
                        lifecycle,
                        scheduler.slice(),
                        this,
                        counters,
                        engine.maxBodyBytes(),
                        settings.messageHooks()),
                confirmer,
                new Feeds(persistence, storage, arrivals, clock),
                storage,
                deliveries,
                ackTimers,
                quotas,
                budget);
        clients = new Clients(hosts, queues, sessions, arrivals.watchers, persistence, lifecycle, scheduler);
        hosts.onHostDeleted(clients::evictAllIn);
        hosts.onHostDeleted(queues::deleteAllIn);
        logins = new Logins(settings.users(), settings.loginHooks());
        userChanges = new UserChanges(settings.users(), wake);

        inspector = new Inspector(hosts, queues, clients, storage, persistence, counters);
        turns = new Turns(
                clock,
                scheduler,
                timers,
                storage,
                persistence,
                hosts,
                own,
                arrivals,
                deadLetters,
                clients,
                confirmer,
                ackTimers,
                deliveries);
    }

    /**
     * Opens a broker, with whatever the journal holds of an earlier one.
     *
     * @param wake has the loop call {@link #poll} soon; run on any thread
     */
    public static BrokerRuntime open(Engine engine, BrokerSettings settings, Runnable wake) {
        RunningBroker broker = openReplica(engine, settings, wake);
        broker.closeIfFails(broker::takeOver);
        return broker;
    }

    /**
     * As {@link #open}, but the broker changes only by {@link #apply} and serves no client until {@link #takeOver}. One with no
     * journal has nothing to follow, and serves at once.
     */
    public static RunningBroker openReplica(Engine engine, BrokerSettings settings, Runnable wake) {
        Journal journal = settings.journal();
        RunningBroker broker =
                new RunningBroker(engine, journal == null ? null : accessTo(journal, engine), settings, wake);
        if (broker.persistence instanceof JournalPersistence journalled) {
            broker.replica = new DurableState(journalled, broker.storage, broker.hosts, broker.queues);
            broker.closeIfFails(broker.replica::recover);
        }
        return broker;
    }

    /** Applies the writer's next record. */
    public void apply(Slice record) {
        if (replica == null) {
            throw new IllegalStateException("this broker is the writer, and applies no other's records");
        }
        replica.apply(record);
    }

    /** Tells whether something is being read from disk, so that a later {@link #poll} may have more to do. */
    public boolean isReading() {
        return storage.isReading();
    }

    /** Makes this broker the writer, unless it is. */
    public void takeOver() {
        DurableState state = replica;
        if (state != null) {
            replica = null;
            clock.tick();
            hosts.applyDeletions();
            while (!arrivals.skip()) { // they may have followed a binding that a later record removed
                Thread.onSpinWait();
            }
            state.takeOver(arrivals.position());
        }
    }

    private void closeIfFails(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    private static JournalAccess accessTo(Journal journal, Engine engine) {
        JournalAccess access = JournalAccess.of(journal);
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
        userChanges.applyTo(clients.all());
    }

    @Override
    public int limit(Limit limit) {
        return settings.limit(limit);
    }

    @Override
    public Client connect(User user, String virtualHost, Runnable abort) {
        if (replica != null) {
            throw new IllegalStateException("a replica serves no client");
        }
        return clients.connect(user, virtualHost, abort, clock.millis());
    }

    @Override
    public List<String> virtualHosts() {
        return hosts.names();
    }

    @Override
    public Administration administration() {
        return inspector;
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
        if (replica != null) {
            arrivals.skip();
            return false;
        }
        applyUserChanges();
        latencies.onTurn(clock.millis());
        boolean moved = journalMoved;
        if (moved) {
            journalMoved = false;
        }
        return turns.run(moved);
    }

    @Override
    public long prepareToSleep() {
        return replica != null ? (arrivals.wakeOnNextEvent() ? REPLICA_SLEEP_NANOS : 0) : turns.prepareToSleep();
    }

    @Override
    public boolean hasRoom() {
        return own.inlet.hasRoom() && persistence.hasRoom();
    }

    @Override
    public boolean isBehind() {
        return !hasRoom() && shortage() == null;
    }

    @Override
    public Runnable newWriter(Runnable write) {
        return scheduler.newOutputTask(slice -> {
            write.run();
            return false;
        })::wake;
    }

    @Override
    public void flush() {
        scheduler.runOutput();
    }

    @Override
    public void chargeOutput(int bytes) {
        scheduler.slice().spend(OUTPUT_STEPS + TimeSlice.stepsFor(bytes));
    }

    @Override
    public @Nullable String shortage() {
        return inspector.shortage();
    }

    @Override
    public boolean isSettled() {
        return turns.isSettled();
    }

    @Override
    public void endIntake() {
        clients.finishOperations();
        lifecycle.endIntake();
        own.inlet.flush();
    }

    @Override
    public void beginShutdown() {
        lifecycle.beginShutdown();
        clients.all().forEach(client -> client.setWritable(false));
    }

    @Override
    public void onFailure(Error cause) {
        failure = cause;
        lifecycle.beginShutdown();
    }

    @Override
    public void close() {
        try {
            if (failure != null) {
                persistence.abandon(failure);
                return;
            }
            beginShutdown();
            storage.stopReader();
            clients.closeAll();
            hosts.removals.finish();
            if (replica == null) {
                arrivals.readLast(persistence.closeQueues(engine::lastSequence, queues.keepDurableBindings()));
            }
            persistence.close();
        } finally {
            userChanges.close();
            queues.close();
            hosts.close();
            reader.close();
            storage.close();
        }
    }

    @Override
    public void catchUp() {
        if (replica == null) {
            turns.catchUp();
        }
    }

    private final class LiveQueues implements QueueSource {
        @Override
        public long position() {
            return arrivals.position();
        }

        @Override
        public List<Contents> contents() {
            return queues.all().stream().map(queue -> queue.contents).toList();
        }
    }
}
