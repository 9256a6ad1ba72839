package io.turnout.engine;

/** How an exchange compares an event with a binding. */
public enum ExchangeType {
    /** The key equals the binding's. */
    DIRECT,
    /** The key fits the binding's pattern, in which {@code *} is one word and {@code #} is any number of words. */
    TOPIC,
    /** Every binding matches. */
    FANOUT,
    /** The event's headers fit the binding's arguments, under their {@code x-match} rule. */
    HEADERS
}
