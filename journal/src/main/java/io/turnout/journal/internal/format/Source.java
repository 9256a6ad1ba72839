package io.turnout.journal.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** The exchange that an event was published to, and how a batch spells it. */
final class Source {
    final String virtualHost;
    final String exchange;

    /** The length of the virtual host's name, that name, and the exchange's name. */
    final byte[] names;

    private Source(String virtualHost, String exchange, byte[] names) {
        this.virtualHost = virtualHost;
        this.exchange = exchange;
        this.names = names;
    }

    static Source of(String virtualHost, String exchange) {
        byte[] host = virtualHost.getBytes(UTF_8);
        byte[] name = exchange.getBytes(UTF_8);
        byte[] names = new byte[Integer.BYTES + host.length + name.length];
        System.arraycopy(host, 0, names, Bytes.putInt(names, 0, host.length), host.length);
        System.arraycopy(name, 0, names, Integer.BYTES + host.length, name.length);
        return new Source(virtualHost, exchange, names);
    }

    static Source read(byte[] bytes, int from, int to) {
        byte[] names = Arrays.copyOfRange(bytes, from, to);
        int split = Integer.BYTES + Bytes.getInt(names, 0);
        return new Source(
                new String(names, Integer.BYTES, split - Integer.BYTES, UTF_8),
                new String(names, split, names.length - split, UTF_8),
                names);
    }
}
