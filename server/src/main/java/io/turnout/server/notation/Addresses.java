package io.turnout.server.notation;

import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a listener is, as people write it. */
public final class Addresses {
    private static final Pattern ADDRESS = Pattern.compile("(?:(\\[[^]]+]|[^:\\s]+):)?(\\d{1,5})");
    private static final String LOOPBACK = "127.0.0.1";

    private Addresses() {}

    /** Reads {@code HOST:PORT}, a port alone, which is on loopback, or {@code off}, which gives none. */
    public static Optional<InetSocketAddress> parse(String text) {
        if (text.strip().equalsIgnoreCase("off")) {
            return Optional.empty();
        }
        Matcher parts = ADDRESS.matcher(text.strip());
        if (!parts.matches() || Integer.parseInt(parts.group(2)) > 0xFFFF) {
            throw new IllegalArgumentException(
                    "\"" + text + "\" is not HOST:PORT, such as 127.0.0.1:5672 or [::1]:5672, or off");
        }
        String host = parts.group(1) == null ? LOOPBACK : parts.group(1);
        InetSocketAddress address = new InetSocketAddress(host, Integer.parseInt(parts.group(2)));
        if (address.isUnresolved()) {
            throw new IllegalArgumentException("there is no host named " + host);
        }
        return Optional.of(address);
    }

    /** Returns a port on loopback. The system picks one for 0. */
    @SuppressWarnings("AddressSelection") // a literal address, which names just one
    public static InetSocketAddress loopback(int port) {
        return new InetSocketAddress(LOOPBACK, port);
    }

    /** Writes what {@link #parse} reads. */
    public static String format(InetSocketAddress address) {
        return NetUtil.toSocketAddressString(address);
    }
}
