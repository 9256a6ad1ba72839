package io.turnout.broker.spi;

import java.util.Map;

/** A binding from an exchange, to a queue or to another exchange. */
public record BindingInfo(
        String virtualHost, String source, String destination, boolean toQueue, String key, Map<String, ?> arguments) {}
