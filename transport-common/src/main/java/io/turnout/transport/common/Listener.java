package io.turnout.transport.common;

import java.net.InetSocketAddress;

/** A protocol, and where it is served. */
record Listener(Protocol protocol, InetSocketAddress address) {}
