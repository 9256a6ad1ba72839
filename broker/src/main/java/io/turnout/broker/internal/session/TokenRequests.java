package io.turnout.broker.internal.session;

import static io.turnout.broker.spi.ReplyCode.ACCESS_REFUSED;

import io.turnout.broker.spi.BrokerException;
import io.turnout.engine.Slice;

/** GridAPPS-D's clients publish their password as they log in. Only a message hook may see it. */
final class TokenRequests {
    private static final Slice KEY = Slice.of("pnnl.goss.token.topic");

    private TokenRequests() {}

    /** Is called for each message that is past the hooks, or has none to pass. */
    static void refuse(Slice key) {
        if (key.contentEquals(KEY)) {
            throw new BrokerException(
                    ACCESS_REFUSED,
                    "a message to " + KEY + " holds a password, and this server gives no GridAPPS-D tokens:"
                            + " set gridappsd = true, or add a TokenService");
        }
    }
}
