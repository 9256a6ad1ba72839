package io.turnout.engine;

/** What a {@link Binding} leads to. Things of different kinds may share a name. */
public enum DestinationKind {
    EXCHANGE,
    QUEUE,
    SUBSCRIPTION
}
