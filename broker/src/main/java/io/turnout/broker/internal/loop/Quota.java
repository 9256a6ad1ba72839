package io.turnout.broker.internal.loop;

import static io.turnout.broker.spi.ReplyCode.PRECONDITION_FAILED;

import io.turnout.broker.Limit;
import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.BrokerSettings;
import java.util.Locale;

/** Counts one kind of thing that clients make, against its limit. */
public final class Quota {
    private final String things;
    private final int most;
    private int count;

    Quota(Limit limit, BrokerSettings settings) {
        things = limit.name().toLowerCase(Locale.ROOT);
        most = settings.limit(limit);
    }

    public boolean isFull() {
        return count >= most;
    }

    public void checkRoom() {
        if (isFull()) {
            throw new BrokerException(
                    PRECONDITION_FAILED, "the server's limit of " + most + " " + things + " is reached");
        }
    }

    public void add() {
        count++;
    }

    public void remove() {
        count--;
    }
}
