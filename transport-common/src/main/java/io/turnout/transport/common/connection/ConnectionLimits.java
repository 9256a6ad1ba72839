package io.turnout.transport.common.connection;

import java.time.Duration;

/**
 * What a server allows its sockets.
 *
 * @param maxConnections 0 for as many as the process has file descriptors to spare for
 */
public record ConnectionLimits(Duration handshakeTimeout, int maxConnections, int maxPendingLogins) {}
