package io.turnout.journal.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** The exchange that an event was published to, and how a batch spells it. */
final class Source {
    final String virtualHost;
    final String exchange;
    final long exchangeId;

    /** The length of the virtual host's name, that name, the exchange's name and, except in format 1, its id. */
    final byte[] names;

    private Source(String virtualHost, String exchange, long exchangeId, byte[] names) {
        this.virtualHost = virtualHost;
        this.exchange = exchange;
        this.exchangeId = exchangeId;
        this.names = names;
    }

    static Source of(String virtualHost, String exchange, long exchangeId) {
        byte[] host = virtualHost.getBytes(UTF_8);
        byte[] name = exchange.getBytes(UTF_8);
        byte[] names = new byte[Integer.BYTES + host.length + name.length + Long.BYTES];
        System.arraycopy(host, 0, names, Bytes.putInt(names, 0, host.length), host.length);
        System.arraycopy(name, 0, names, Integer.BYTES + host.length, name.length);
        Bytes.putLong(names, names.length - Long.BYTES, exchangeId);
        return new Source(virtualHost, exchange, exchangeId, names);
    }

    static Source read(byte[] bytes, int from, int to, boolean hasId) {
        byte[] names = Arrays.copyOfRange(bytes, from, to);
        int split = Integer.BYTES + Bytes.getInt(names, 0);
        int end = names.length - (hasId ? Long.BYTES : 0);
        return new Source(
                new String(names, Integer.BYTES, split - Integer.BYTES, UTF_8),
                new String(names, split, end - split, UTF_8),
                hasId ? Bytes.getLong(names, end) : 0,
                names);
    }
}
