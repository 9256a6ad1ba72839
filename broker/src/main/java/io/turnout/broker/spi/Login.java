package io.turnout.broker.spi;

import org.jspecify.annotations.Nullable;

/**
 * What a client offers to prove who it is.
 *
 * @param password null if a verified certificate vouches for the name
 * @param relayed whether it began on another machine, whatever its address
 */
public record Login(String name, @Nullable String password, boolean relayed) {
    public static Login password(String name, String password) {
        return new Login(name, password, false);
    }

    /** The caller must have taken the name from a certificate that TLS verified. */
    public static Login certificate(String name) {
        return new Login(name, null, false);
    }

    public Login asRelayed() {
        return new Login(name, password, true);
    }

    /** Leaves the name out too, because it may be a token. */
    @Override
    public String toString() {
        return password == null ? "a login by certificate" : "a login by password";
    }
}
