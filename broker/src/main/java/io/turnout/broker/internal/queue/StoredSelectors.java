package io.turnout.broker.internal.queue;

import static java.lang.System.Logger.Level.WARNING;

import io.turnout.broker.PeerText;
import io.turnout.broker.spi.MessageSelector;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Reads the selectors that the journal holds for durable subscriptions. */
final class StoredSelectors {
    private static final System.Logger LOG = System.getLogger(StoredSelectors.class.getName());

    private StoredSelectors() {}

    /** Returns null for one that cannot be read. That loses nothing: the subscriber selects again when it is back. */
    static @Nullable MessageSelector parse(Queue queue, String source) {
        try {
            return ServiceLoader.load(MessageSelector.Parser.class, MessageSelector.class.getClassLoader())
                    .findFirst()
                    .orElseThrow(() -> new IllegalStateException("turnout-transport-stomp is not on the class path"))
                    .parse(source);
        } catch (RuntimeException e) {
            LOG.log(
                    WARNING,
                    "{0} stores every message, since its selector cannot be read: {1}",
                    PeerText.forLog(queue),
                    PeerText.forLog(String.valueOf(e.getMessage())));
            return null;
        }
    }
}
