package io.turnout.bus.zmq.internal.zmtp;

import io.turnout.bus.BusSettings;

/** ZeroMQ's addresses. */
public final class Endpoints {
    public static final int DEFAULT_PORT = 22916;

    private Endpoints() {}

    /** Returns the address as {@code tcp://host:port}, without its keys. */
    public static String of(BusSettings address) {
        return "tcp://" + address.host() + ":" + address.port(DEFAULT_PORT);
    }
}
