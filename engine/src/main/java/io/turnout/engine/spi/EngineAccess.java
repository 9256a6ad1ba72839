package io.turnout.engine.spi;

import io.turnout.engine.Binding;
import io.turnout.engine.Engine;
import io.turnout.engine.Event;
import io.turnout.engine.Exchange;
import io.turnout.engine.VirtualHost;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** What Turnout's other modules need of an engine. Safe for any thread. */
public interface EngineAccess {
    /**
     * Returns the access to an engine.
     *
     * @throws IllegalArgumentException if it is a wrapper or another implementation
     */
    static EngineAccess of(Engine engine) {
        if (engine instanceof EngineAccess access) {
            return access;
        }
        throw new IllegalArgumentException("this needs the engine that Engine.start returned, and cannot attach to a "
                + engine.getClass().getName());
    }

    /**
     * Opens a reader that sees every later event.
     *
     * @param wake run on a publisher's thread after {@link RingReader#wakeOnNextEvent}; must be quick and not throw
     */
    RingReader openReader(String name, Runnable wake);

    /** Opens an inlet, which one thread at a time may use. */
    Inlet openInlet();

    /**
     * Makes the first event take this sequence. The default is 0.
     *
     * @throws IllegalStateException if an event has been published
     */
    void startSequencesAt(long first);

    /** Tells whether a journal has taken charge of this engine's sequences. */
    boolean hasJournal();

    void noteJournal(DiskWaits waits);

    /** Has closing wait for these. Returns the scope for them to enter, in which a publish counts as a handler's. */
    HandlerScope noteFollowers(Followers followers);

    /** Returns the highest sequence given out so far, or the one before the first. */
    long lastSequence();

    /** Returns the most events by which {@link #lastSequence} can be ahead of any reader. */
    int ringSize();

    int maxBodyBytes();

    /** Reads the clock that stamps events, in nanoseconds since 1970. */
    long timeNanos();

    /** Describes the open subscriptions. */
    List<SubscriptionStatus> subscriptions();

    /** Tells whether the engine has begun to close. It waits for every reader, so one that stands still must ask. */
    boolean isClosing();

    /**
     * Gives an exchange the id by which the journal tells it from others of the same name. Each event that is read from
     * the ring after this carries it.
     */
    void setExchangeId(Exchange exchange, long id);

    /** Returns the exchange's id, or 0 if it has been given none. */
    long exchangeId(Exchange exchange);

    @Nullable
    VirtualHost findVirtualHost(String name);

    /**
     * Has the listener told of each exchange that is deleted, alone or with its virtual host. It runs on the deleting thread,
     * before the name can be used again, so it must be quick and must not change the engine.
     */
    void onExchangeDeleted(Consumer<Exchange> listener);
    /** Tells the application's listeners that a queue has refused an event that was published in process. */
    void reportRefusal(Event event, String queue);
    /** Asks the binding's destination as {@link Bounded#hasRoom} does. One that refuses nothing always has room. */
    boolean hasRoom(Binding binding, int events, long bodyBytes);

    /** Asks the binding's destination as {@link Bounded#couldEverHold} does. */
    boolean couldEverHold(Binding binding, long bodyBytes);

    /**
     * Sends the open batches of this thread and of those that have ended, without waiting for room.
     *
     * @return false if the engine has closed, and this thread's batch is still held
     */
    boolean sendOpenBatches();

    /**
     * Has the closing engine run this before it refuses inlets, so that their thread is not caught in mid-publish. The
     * step is given the nanoseconds that it may take.
     */
    void beforeClosingInlets(LongConsumer step);

    /**
     * As {@code Engine.drain}, for a caller that is closing something. It waits for followers too, and returns false
     * where that throws, or when handlers go on publishing in turn without end.
     *
     * @param ringIsHeldUp whether a reader has stopped for long, so that neither events in the spill nor a handler
     *     that waits for a full disk are to be waited for
     */
    boolean drain(BooleanSupplier ringIsHeldUp);

    /**
     * Waits until {@link #lastSequence} covers every event published so far, those in the spill included. A handler
     * does not wait, and is told whether its own events are covered. An interrupt ends the wait too.
     *
     * @return false if some are not covered
     */
    boolean awaitSequenced(BooleanSupplier giveUp);

    /** Tells whether this thread is in a handler of this engine, or of one for which this engine's handlers wait. */
    boolean isWaitingForThisThread();

    /** Tells whether a handler needs a lock that this thread holds. It is slow, so ask only after a wait has failed. */
    boolean isWaitingForCallersLock();

    /** Has the engine close this once its readers have seen every event. The last attached is closed first. */
    void closeWithEngine(AutoCloseable attachment);
}
