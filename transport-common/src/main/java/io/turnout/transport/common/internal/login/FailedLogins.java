package io.turnout.transport.common.internal.login;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Remembers failed logins, to say when the next password may be checked. Each failure adds a delay that runs
 * down with time, both to the name at its address and to the address as a whole. A name alone is never delayed, or
 * anyone could lock its owner out. Times are {@link System#nanoTime}'s. The loop owns it.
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

    private final Delays<Source> byName = new Delays<>(MILLISECONDS.toNanos(500), 4);
    private final Delays<Long> byNetwork = new Delays<>(MILLISECONDS.toNanos(50), 40);

    /** Sources that have logged in skip their address's delay, so a guesser behind the same proxy cannot hold them up. */
    private final Map<Source, Boolean> proven = recentlyUsed();

    /** A login that has waited is due sooner than a new one, so new ones cannot starve it. */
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

    /** This clears no delay, or a guesser could hide behind a user who logs in often. */
    void onAdmitted(Source source) {
        proven.put(source, true);
    }

    int remembered() {
        return byName.endsAt.size() + byNetwork.endsAt.size() + proven.size();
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

    private static final class Delays<K> {
        final Map<K, Long> endsAt = recentlyUsed();
        private final long nanosEach;
        private final long freeNanos;

        Delays(long nanosEach, int freeFailures) {
            this.nanosEach = nanosEach;
            freeNanos = nanosEach * freeFailures;
        }

        boolean allows(K key, boolean hasWaited, long now) {
            return remaining(key, now) <= (hasWaited ? freeNanos : freeNanos / 2);
        }

        void add(K key, long now) {
            endsAt.put(key, now + remaining(key, now) + nanosEach);
        }

        private long remaining(K key, long now) {
            Long time = endsAt.get(key);
            return time == null ? 0 : Math.max(0, time - now);
        }
    }
}
