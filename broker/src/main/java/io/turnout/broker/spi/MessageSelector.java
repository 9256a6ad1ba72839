package io.turnout.broker.spi;

import java.util.function.Predicate;

/** A consumer's filter that has a text, so that a durable queue can go on applying it after a restart. */
public interface MessageSelector extends Predicate<Delivery> {
    /** Reads a selector's text. The protocol that has selectors provides this as a service. */
    interface Parser {
        MessageSelector parse(String source);
    }

    String source();
}
