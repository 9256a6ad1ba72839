package io.turnout.engine.internal.publish;

import io.turnout.engine.Key;
import io.turnout.engine.internal.match.IdSet;
import io.turnout.engine.internal.match.PaddedKey;
import io.turnout.engine.internal.route.ExchangeNode;
import java.util.Arrays;

/** A key with its bytes, and the destinations that it had under some routing version. */
final class ResolvedKey implements Key {
    static final class Route {
        final int[] destinations;
        volatile long validAt;

        Route(int[] destinations, long validAt) {
            this.destinations = destinations;
            this.validAt = validAt;
        }
    }

    final ExchangeNode exchange;
    final byte[] bytes;
    volatile Route route = new Route(new int[0], -1);
    private final String text;

    ResolvedKey(ExchangeNode exchange, CharSequence key) {
        PaddedKey encoded = new PaddedKey().set(key);
        this.exchange = exchange;
        bytes = Arrays.copyOf(encoded.bytes(), encoded.length());
        text = key.toString();
    }

    /** Allocates only if this key's own destinations changed. A race between threads costs at most another match. */
    void remember(IdSet found, long version) {
        Route known = route;
        if (Arrays.equals(known.destinations, 0, known.destinations.length, found.ids(), 0, found.size())) {
            known.validAt = version;
        } else {
            route = new Route(Arrays.copyOf(found.ids(), found.size()), version);
        }
    }

    @Override
    public int length() {
        return text.length();
    }

    @Override
    public char charAt(int index) {
        return text.charAt(index);
    }

    @Override
    public CharSequence subSequence(int start, int end) {
        return text.subSequence(start, end);
    }

    @Override
    public String toString() {
        return text;
    }
}
