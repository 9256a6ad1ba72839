package io.turnout.engine.internal.route;

import io.turnout.engine.ExchangeType;
import io.turnout.engine.Slice;
import io.turnout.engine.internal.match.IdSet;
import io.turnout.engine.internal.match.MatchCache;
import io.turnout.engine.internal.match.Matcher;
import io.turnout.engine.internal.match.PaddedKey;
import io.turnout.engine.internal.match.Targets;
import io.turnout.engine.properties.EventProperties;
import io.turnout.engine.spi.Destination;
import io.turnout.engine.spi.RingReader;
import org.jspecify.annotations.Nullable;

/** Finds the destinations of one thread's events, through other exchanges and alternates, with no lock or garbage. */
public final class Router {
    private final Topology topology;
    private final Matcher matcher = new Matcher();
    private final MatchCache cache = new MatchCache();
    private final Targets targets = new Targets();
    private final IdSet destinations = targets.destinations();
    private final IdSet exchanges = targets.exchanges();
    private final EventProperties parsed = new EventProperties();
    private final HeaderSearch headerSearch = new HeaderSearch(matcher);
    private final PaddedKey otherKey = new PaddedKey();
    private long version;
    private boolean fresh;
    private boolean wasCached;
    private boolean anyKeyMatched;
    private boolean tookAlternate;
    private boolean readHeaders;

    public Router(Topology topology) {
        this.topology = topology;
    }

    /** Starts an event, with no destinations. */
    public void begin() {
        version = topology.version();
        destinations.clear();
        fresh = true;
        anyKeyMatched = false;
        tookAlternate = false;
        readHeaders = false;
    }

    /** Adds the destinations of one of the event's keys. The alternate serves only if none of its keys matches. */
    public void route(ExchangeNode first, PaddedKey key, Slice properties) {
        boolean cached = fresh && first.type() != ExchangeType.HEADERS && cache.isActive();
        fresh = false;
        wasCached = cached && cache.find(first.id(), version, key, destinations);
        if (wasCached) {
            anyKeyMatched = destinations.size() > 0;
            return;
        }
        search(first, key, properties);
        if (cached && !readHeaders && anyKeyMatched == (destinations.size() > 0)) {
            cache.offer(first.id(), version, key, destinations);
        }
    }

    private void search(ExchangeNode first, PaddedKey key, Slice properties) {
        exchanges.clear();
        if (match(first, key, properties)) {
            anyKeyMatched = true;
            if (tookAlternate) {
                tookAlternate = false;
                destinations.clear();
                match(first, key, properties);
            }
        } else if (!anyKeyMatched) {
            tookAlternate = addAlternate(first);
        }
        if (exchanges.size() > 0) {
            followExchanges(first, key, properties);
        }
    }

    public void route(ExchangeNode first, Slice key, Slice properties) {
        route(first, otherKey.set(key), properties);
    }

    public void add(Destination destination) {
        fresh = false;
        destinations.add(((Target) destination).id);
    }

    /** Returns the attachment of one of the destinations, or null if that is not this reader's. */
    public @Nullable Object attachment(int index, RingReader reader) {
        Target target = topology.target(destinations.ids()[index], version);
        return target != null && reader.equals(target.reader) ? target.attachment : null;
    }

    public IdSet destinations() {
        return destinations;
    }

    public long version() {
        return version;
    }

    /** Tells whether the last key was one that this router has seen lately. */
    public boolean wasCached() {
        return wasCached;
    }

    /** Tells whether an event with the same key and other headers might go elsewhere. */
    public boolean readHeaders() {
        return readHeaders;
    }

    boolean reaches(Target target, ExchangeNode first, Slice key, Slice properties) {
        begin();
        route(first, key, properties);
        return !destinations.add(target.id);
    }

    /** Visits each exchange once, which makes cycles safe. The set grows as it is walked. */
    private void followExchanges(ExchangeNode first, PaddedKey key, Slice properties) {
        for (int i = 0; i < exchanges.size(); i++) {
            Target target = topology.target(exchanges.ids()[i], version);
            ExchangeNode next = target == null ? null : target.exchange();
            if (next != null && !next.equals(first) && !match(next, key, properties)) {
                addAlternate(next);
            }
        }
    }

    private boolean match(ExchangeNode exchange, PaddedKey key, Slice properties) {
        if (exchange.type() != ExchangeType.HEADERS) {
            return matcher.match(exchange.trie, key, targets);
        }
        readHeaders = true;
        parsed.wrap(properties);
        return exchange.headerRules.match(parsed.headers(), headerSearch, targets);
    }

    private boolean addAlternate(ExchangeNode exchange) {
        ExchangeNode alternate = exchange.alternate();
        if (alternate != null) {
            exchanges.add(alternate.target.id);
        }
        return alternate != null;
    }
}
