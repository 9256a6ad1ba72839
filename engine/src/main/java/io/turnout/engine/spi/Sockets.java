package io.turnout.engine.spi;

import java.net.Inet6Address;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.net.StandardProtocolFamily;

/** What the listeners of all modules share. */
public final class Sockets {
    private Sockets() {}

    /** Returns the family to listen with. A socket of Java's usual kind would take 0.0.0.0 for every IPv6 address too. */
    public static ProtocolFamily familyOf(InetSocketAddress address) {
        return address.getAddress() instanceof Inet6Address
                ? StandardProtocolFamily.INET6
                : StandardProtocolFamily.INET;
    }
}
