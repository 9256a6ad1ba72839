package io.turnout.transport.common;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Remembers failed logins, to say when the next password may be checked. Each failure is a debt that time pays off, run
 * up by the name at its address and by the address as a whole. Nothing is held against a name alone, or anyone could
 * lock its owner out. Times are {@link System#nanoTime}'s. The loop owns it.
 */
final class FailedLogins {
    static final int MOST_REMEMBERED = 16_384;

    /**
     * Where a login comes from, and for whom.
     *
     * @param network an IPv4 address, or the first half of an IPv6 one, since one machine commonly has all of the rest
     * @param nameHash all that is kept of a name, which may be long or a token
     */
    record Source(long network, int nameHash) implements Comparable<Source> {
        static Source of(SocketAddress from, String name) {
            byte[] address = ((InetSocketAddress) from).getAddress().getAddress();
            ByteBuffer bytes = ByteBuffer.wrap(address);
            // No network begins with these 32 bits, which IPv6 keeps for multicast.
            long network = address.length == Integer.BYTES ? (-1L << Integer.SIZE) | bytes.getInt() : bytes.getLong();
            return new Source(network, name.hashCode());
        }

        /** An order lets a hash map stay quick when a client picks names that collide. */
        @Override
        public int compareTo(Source other) {
            int order = Long.compare(network, other.network);
            return order != 0 ? order : Integer.compare(nameHash, other.nameHash);
        }
    }

    private final Debts<Source> byName = new Debts<>(MILLISECONDS.toNanos(500), 4);
    private final Debts<Long> byNetwork = new Debts<>(MILLISECONDS.toNanos(50), 40);

    /** These are spared their address's debt, so that a guesser behind the same proxy does not hold them up. */
    private final Map<Source, Boolean> proven = recentlyUsed();

    /** A login that has waited is due sooner than a new one, which so cannot take its turn. */
    boolean isDue(Source source, boolean hasWaited, long now) {
        return byName.allows(source, hasWaited, now)
                && (byNetwork.allows(source.network(), hasWaited, now) || proven.containsKey(source));
    }

    void onRefused(Source source, long now) {
        byName.add(source, now);
        if (!proven.containsKey(source)) {
            byNetwork.add(source.network(), now);
        }
    }

    /** This forgives no debt, or a guesser could hide behind a user who logs in often. */
    void onAdmitted(Source source) {
        proven.put(source, true);
    }

    int remembered() {
        return byName.paidAt.size() + byNetwork.paidAt.size() + proven.size();
    }

    private static <K, V> Map<K, V> recentlyUsed() {
        return new LinkedHashMap<>(16, 0.75f, true) {
            private static final long serialVersionUID = 1;

            @Override
            protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
                return size() > MOST_REMEMBERED;
            }
        };
    }

    private static final class Debts<K> {
        final Map<K, Long> paidAt = recentlyUsed();
        private final long nanosEach;
        private final long freeNanos;

        Debts(long nanosEach, int freeFailures) {
            this.nanosEach = nanosEach;
            freeNanos = nanosEach * freeFailures;
        }

        boolean allows(K key, boolean hasWaited, long now) {
            return owed(key, now) <= (hasWaited ? freeNanos : freeNanos / 2);
        }

        void add(K key, long now) {
            paidAt.put(key, now + owed(key, now) + nanosEach);
        }

        private long owed(K key, long now) {
            Long time = paidAt.get(key);
            return time == null ? 0 : Math.max(0, time - now);
        }
    }
}
