package io.turnout.engine.internal.ring;

/** The names of the exchange that an event was published to. They outlive the exchange while the event is in flight. */
public record Origin(String virtualHost, String exchange) {}
