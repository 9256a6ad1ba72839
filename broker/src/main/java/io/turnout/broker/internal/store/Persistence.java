package io.turnout.broker.internal.store;

import static io.turnout.broker.spi.ReplyCode.PRECONDITION_FAILED;

import io.turnout.broker.spi.BrokerException;
import io.turnout.engine.Exchange;
import io.turnout.engine.spi.EventView;
import io.turnout.engine.spi.Matches;
import io.turnout.journal.spi.RecordLog;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the broker asks of its journal. These defaults are the answers of a broker that has none. */
public interface Persistence {
    Persistence NONE = new Persistence() {};

    /** Tells whether this broker makes the records. One that applies another's decides nothing by itself. */
    default boolean isWriter() {
        return true;
    }

    /** Records a queue, an exchange or the like, and returns the id of its definition. 0 stands for none. */
    default long define(Map<String, Object> table) {
        return 0;
    }

    default void redefine(long id, Map<String, Object> table) {}

    default void undefine(long id) {}

    /** Sets a new exchange's events apart from those of any earlier one of its name. */
    default void beginHistory(Exchange exchange, boolean durable) {}

    /** Returns a test of whether an event with an exchange's names is its own. */
    default Predicate<EventView> historyOf(Exchange exchange) {
        return event -> true;
    }

    /** Has {@link #unsyncedDefinitions} cover the entries that have been added and removed so far too. */
    default void syncAsDefinition() {}

    /** Returns the ticket to wait for before telling a client of a change, or {@link RecordLog#NONE}. */
    default long unsyncedDefinitions() {
        return RecordLog.NONE;
    }

    /** Hears of every event, whether or not it goes to a queue. */
    default void onTraffic(int bytes) {}

    default boolean records(EventView event, Matches matches) {
        return false;
    }

    /** Asks for a sync of all up to this sequence and of every record so far. Returns the ticket to wait for. */
    default long requestSync(long sequence) {
        return RecordLog.NONE;
    }

    default boolean isSynced(long sequence, long ticket) {
        return true;
    }

    /** Tells whether an event that the queues have had is on disk with its entries, and if not asks for that. */
    default boolean isCommitted(long sequence) {
        return true;
    }

    default void requestWrite(long sequence) {}

    default boolean hasFailed() {
        return false;
    }

    default boolean hasRoom() {
        return true;
    }

    default @Nullable String shortage() {
        return null;
    }

    /** Refuses a replay that cannot be had. */
    default void checkReplay() {
        throw new BrokerException(PRECONDITION_FAILED, "this server has no journal to replay from");
    }

    default void onReplaying(int change) {}

    /** Writes the turn's records, and does a little of the upkeep that is due. */
    default void endTurn() {}

    /** Returns when upkeep is next due, in milliseconds since 1970. */
    default long nextUpkeepMillis() {
        return Arrival.FOR_EVER;
    }

    /** As {@link RecordLog#closeQueues}. */
    default long closeQueues(LongSupplier lastSequence, Runnable removeBindings) {
        return lastSequence.getAsLong();
    }

    /** Closes without a checkpoint, and fails those who wait for events to be in their queues. */
    default void abandon(Error cause) {}

    default void close() {}
}
