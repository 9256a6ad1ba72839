package io.turnout.engine.spi;

import java.util.Set;

/**
 * An in-process subscription as it stands.
 *
 * @param virtualHosts those of the exchanges that it is bound to
 * @param isolated whether it has a ring of its own, and not a place on a shared lane
 * @param backlog the events in its own ring, or those of the engine's that its lane has yet to read
 * @param capacity the most that the backlog can be
 */
public record SubscriptionStatus(
        String name,
        Set<String> virtualHosts,
        boolean isolated,
        long delivered,
        long failed,
        long dropped,
        long backlog,
        int capacity) {}
