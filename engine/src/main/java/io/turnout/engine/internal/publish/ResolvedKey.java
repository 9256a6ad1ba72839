package io.turnout.engine.internal.publish;

import io.turnout.engine.Key;
import io.turnout.engine.internal.match.IdSet;
import io.turnout.engine.internal.match.PaddedKey;
import io.turnout.engine.internal.ring.Address;
import io.turnout.engine.internal.route.ExchangeNode;

/** A key that keeps its own {@link Address}. */
final class ResolvedKey implements Key {
    /** Its final field lets other threads see the bytes, at no cost to read. */
    private static final class Holder {
        final byte[] address;

        Holder(byte[] address) {
            this.address = address;
        }
    }

    private static final byte[] UNROUTED = new byte[Address.size(0, 0)];

    final ExchangeNode exchange;
    /** Once here, only its version changes. No engine is ever at the version 0 that it starts with. */
    private Holder holder = new Holder(UNROUTED);

    private final String text;

    ResolvedKey(ExchangeNode exchange, CharSequence key) {
        this.exchange = exchange;
        text = key.toString();
        new PaddedKey().set(text); // refuses a bad key now, not at its first use
    }

    byte[] address() {
        return holder.address;
    }

    /** Allocates only if this key's own destinations changed. A race between threads costs at most another match. */
    void remember(long version, IdSet matches, PaddedKey key) {
        byte[] known = address();
        if (known != UNROUTED && Address.hasMatches(known, 0, matches)) {
            Address.setVersion(known, 0, version);
        } else {
            byte[] fresh = new byte[Address.size(matches.size(), key.length())];
            Address.write(fresh, 0, version, matches, key);
            holder = new Holder(fresh);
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
