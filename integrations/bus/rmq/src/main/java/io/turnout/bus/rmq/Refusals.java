package io.turnout.bus.rmq;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.ShutdownSignalException;
import io.turnout.bus.BusException;
import io.turnout.bus.spi.Failures;
import java.io.EOFException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Why a broker refuses, in its own words. */
final class Refusals {
    private static final int MAX_NAME_BYTES = 255;

    private Refusals() {}

    /** Returns the broker's own words for a failure, where it gave any. */
    static String reason(Throwable failure) {
        AMQP.Channel.Close refusal = refusal(failure);
        if (refusal != null) {
            return refusal.getReplyText();
        }
        if (failure instanceof ShutdownSignalException signal && signal.getCause() != null) {
            return signal.getCause() instanceof EOFException
                    ? "the broker closed the connection"
                    : Failures.describe(signal.getCause());
        }
        return Failures.describe(failure);
    }

    static void requireShort(String name) {
        if (name.length() > MAX_NAME_BYTES / 3 && name.getBytes(UTF_8).length > MAX_NAME_BYTES) {
            throw new BusException("AMQP takes keys and names of up to " + MAX_NAME_BYTES + " bytes, unlike " + name);
        }
    }

    /** Returns the broker's refusal on a channel, if that is what a failure was. */
    static AMQP.Channel.@Nullable Close refusal(Throwable failure) {
        Throwable signal = failure instanceof IOException ? failure.getCause() : failure;
        return signal instanceof ShutdownSignalException shutdown
                        && shutdown.getReason() instanceof AMQP.Channel.Close close
                ? close
                : null;
    }
}
