package io.turnout.transport.stomp.internal.selector;

import io.turnout.broker.spi.MessageSelector;

/** Lets the broker read the stored selectors of durable subscriptions. It is public only to be loaded as a service. */
public final class JmsSelectors implements MessageSelector.Parser {
    @Override
    public MessageSelector parse(String source) {
        return new Selector(source);
    }
}
