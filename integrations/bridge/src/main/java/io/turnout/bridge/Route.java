package io.turnout.bridge;

import io.turnout.bus.BusSettings;
import java.util.List;
import java.util.Map;

/** What a {@link BridgeBuilder} has described. */
record Route(
        String name,
        BusSettings remote,
        String localExchange,
        String remoteExchange,
        List<String> outbound,
        List<String> inbound,
        Map<String, String> queueArguments) {}
