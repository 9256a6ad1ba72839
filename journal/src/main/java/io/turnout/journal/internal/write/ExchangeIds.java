package io.turnout.journal.internal.write;

import io.turnout.engine.Exchange;
import io.turnout.engine.VirtualHost;
import io.turnout.engine.spi.EngineAccess;
import io.turnout.engine.spi.EventView;
import io.turnout.engine.spi.Matches;
import io.turnout.journal.JournalException;
import io.turnout.journal.internal.read.SeekingEventCursor;
import io.turnout.journal.internal.store.Catalog;
import io.turnout.journal.spi.EventCursor;
import io.turnout.journal.spi.ExchangeHistories;
import io.turnout.journal.spi.RecordLog;
import io.turnout.journal.spi.TableName;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Gives exchanges their ids, and keeps them by name in a table. An exchange of the application's gets its id when its first
 * event is recorded. Ids are 63 random bits, so that no counter has to be synced; those that the table lacks are negative.
 *
 * <p>Events of format 1 have no id. While the journal holds any, a deletion leaves an entry that says where they end.
 */
final class ExchangeIds implements ExchangeHistories {
    /** The key of the start of every name that has none of its own. No name has this key. */
    private static final String OTHERS = "";

    private static final long NO_ID = 0;
    private static final long NO_START = -1;
    private static final long ORPHANS_ID = -1;

    /** A name's entry. One that is {@code fresh} hides no event of format 1 that a deletion would have to go on hiding. */
    private record Entry(long id, long start, boolean fresh) {
        static final Entry NONE = new Entry(NO_ID, NO_START, false);

        static Entry decode(byte @Nullable [] value) {
            if (value == null) {
                return NONE;
            }
            ByteBuffer in = ByteBuffer.wrap(value).order(ByteOrder.LITTLE_ENDIAN);
            return new Entry(in.getLong(), in.getLong(), in.get() != 0);
        }

        byte[] encode() {
            return ByteBuffer.allocate(2 * Long.BYTES + 1)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putLong(id)
                    .putLong(start)
                    .put((byte) (fresh ? 1 : 0))
                    .array();
        }
    }

    /** An event whose id is in a record that may not be written yet. */
    private record Unwritten(long sequence, long ticket) {}

    private final EngineAccess engine;
    private final Tables tables;
    private final long firstSequence;
    private final boolean hasFormat1Events;

    /** For the recorder alone. */
    private final ArrayDeque<Unwritten> unwritten = new ArrayDeque<>();

    private volatile long deletionsTicket = RecordLog.NONE;

    ExchangeIds(EngineAccess engine, Tables tables, Catalog catalog, long firstSequence) {
        this.engine = engine;
        this.tables = tables;
        this.firstSequence = firstSequence;
        hasFormat1Events = firstSequence > 0 && startsWithFormat1(catalog);
    }

    /** Begins to follow deletions, and drops the entries that only hid events which are gone. */
    void start() {
        engine.onExchangeDeleted(this::onDeleted);
        for (String key : tables.keys(TableName.EXCHANGES)) {
            if (!hasFormat1Events && get(key).id == NO_ID && !key.equals(OTHERS)) {
                put(key, null);
            }
        }
    }

    @Override
    public synchronized Predicate<EventView> of(Exchange exchange) {
        String host = exchange.virtualHost().name();
        Entry entry = get(keyOf(exchange));
        if (engine.exchangeId(exchange) == NO_ID && !exchange.isDeleted()) {
            engine.setExchangeId(exchange, entry.id);
        }
        // The nameless exchange ends only with its virtual host, so its start holds for all the others.
        long own = entry.start == NO_START ? get(OTHERS).start : entry.start;
        long start = Math.max(own, get(keyOf(host, "")).start);
        return event -> {
            long id = engine.exchangeId(exchange);
            // An event in the ring has no id until the recorder has seen its exchange.
            return event.exchangeId() == NO_ID
                    ? id >= 0 && event.sequence() >= start
                    : event.exchangeId() == id && (id < 0 || event.sequence() >= start);
        };
    }

    @Override
    public synchronized void begin(Exchange exchange) {
        Entry earlier = get(keyOf(exchange));
        Entry entry = new Entry(newId(), engine.lastSequence() + 1, earlier.equals(Entry.NONE));
        put(keyOf(exchange), entry);
        engine.setExchangeId(exchange, entry.id);
    }

    @Override
    public synchronized void beginTransient(Exchange exchange) {
        engine.setExchangeId(exchange, -newId());
    }

    @Override
    public void startAt(String virtualHost, String exchange, long sequence) {
        raiseStart(keyOf(virtualHost, exchange), sequence);
    }

    @Override
    public void startOthersAt(long sequence) {
        raiseStart(OTHERS, sequence);
    }

    @Override
    public long deletionsTicket() {
        return deletionsTicket;
    }

    /** Gives an event that has no id that of its exchange, or marks it as an orphan. For the recorder. */
    synchronized void identify(EventView event, Matches matches) {
        VirtualHost host = engine.findVirtualHost(event.virtualHost());
        Exchange exchange = host == null ? null : host.findExchange(event.exchange());
        if (exchange == null || matches.isExchangeDeleted()) { // in this order, or it might be a later one
            event.source(event.virtualHost(), event.exchange(), ORPHANS_ID);
            return;
        }
        if (engine.exchangeId(exchange) == NO_ID) {
            Entry entry = get(keyOf(exchange));
            if (entry.id == NO_ID) {
                entry = new Entry(newId(), entry.start, false);
                unwritten.add(new Unwritten(event.sequence(), put(keyOf(exchange), entry)));
            }
            engine.setExchangeId(exchange, entry.id);
        }
        event.source(event.virtualHost(), event.exchange(), engine.exchangeId(exchange));
    }

    /** Returns how far the events up to a sequence have their ids in the records up to a ticket. For the recorder. */
    long identifiedUpTo(long sequence, long ticket) {
        while (!unwritten.isEmpty() && unwritten.element().ticket <= ticket) {
            unwritten.remove();
        }
        return unwritten.isEmpty() ? sequence : unwritten.element().sequence - 1;
    }

    /** The engine makes no other exchange of this name before this returns. */
    private synchronized void onDeleted(Exchange exchange) {
        if (engine.exchangeId(exchange) < 0) {
            return;
        }
        String key = keyOf(exchange);
        boolean goesWithHost = exchange.virtualHost().findExchange("") == null;
        if (exchange.name().isEmpty()) { // the application may not have declared them all since the restart
            tables.keys(TableName.EXCHANGES).stream()
                    .filter(other -> other.startsWith(key))
                    .forEach(other -> put(other, null));
        } else if (goesWithHost) {
            return;
        }
        boolean hides = hasFormat1Events && !get(key).fresh;
        put(key, hides ? new Entry(NO_ID, firstSequence, false) : null);
        deletionsTicket = tables.requestSync();
    }

    private synchronized void raiseStart(String key, long sequence) {
        Entry entry = get(key);
        put(key, new Entry(entry.id, Math.max(entry.start, Math.min(sequence, firstSequence)), entry.fresh));
    }

    private Entry get(String key) {
        return Entry.decode(tables.get(TableName.EXCHANGES, key));
    }

    /** Returns the ticket of the record, if that changed anything. */
    private long put(String key, @Nullable Entry entry) {
        return get(key).equals(entry == null ? Entry.NONE : entry)
                ? RecordLog.NONE
                : tables.put(TableName.EXCHANGES, key, entry == null ? null : entry.encode());
    }

    private static String keyOf(Exchange exchange) {
        return keyOf(exchange.virtualHost().name(), exchange.name());
    }

    private static String keyOf(String virtualHost, String exchange) {
        return virtualHost.length() + ":" + virtualHost + exchange;
    }

    private static long newId() {
        return ThreadLocalRandom.current().nextLong(2, Long.MAX_VALUE);
    }

    private static boolean startsWithFormat1(Catalog catalog) {
        try (EventCursor cursor = new SeekingEventCursor(catalog)) {
            EventView first = cursor.next();
            return first != null && first.exchangeId() == NO_ID;
        } catch (JournalException unreadable) { // whoever reads there is told; this answer only keeps more
            return true;
        }
    }
}
