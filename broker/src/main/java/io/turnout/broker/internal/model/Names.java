package io.turnout.broker.internal.model;

import static io.turnout.broker.spi.ReplyCode.ACCESS_REFUSED;
import static io.turnout.broker.spi.ReplyCode.PRECONDITION_FAILED;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.turnout.broker.spi.BrokerException;
import java.security.SecureRandom;
import java.util.Base64;

/** The rules for the names of queues and exchanges. */
public final class Names {
    public static final int MAX_NAME_BYTES = 255;

    // The kinds of resource, as errors name them.
    public static final String QUEUE = "queue";
    public static final String EXCHANGE = "exchange";

    private static final int RANDOM_BYTES = 16;

    private Names() {}

    public static String randomName(String prefix) {
        byte[] bytes = new byte[RANDOM_BYTES];
        Randomness.SOURCE.nextBytes(bytes);
        return prefix + Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }

    public static String exchangeName(String given) {
        String name = checkLength("an exchange's name", withoutLineEnds(given));
        if (name.isEmpty()) {
            throw new BrokerException(ACCESS_REFUSED, "operation not permitted on the default exchange");
        }
        return name;
    }

    public static String withoutLineEnds(String name) {
        return name.replace("\n", "").replace("\r", "");
    }

    public static String checkLength(String what, String name) {
        if (name.getBytes(UTF_8).length > MAX_NAME_BYTES) {
            throw new BrokerException(
                    PRECONDITION_FAILED, what + " is longer than the limit of " + MAX_NAME_BYTES + " bytes");
        }
        return name;
    }

    public static void refuseReserved(String kind, String name) {
        if (name.startsWith(ExchangeEntry.RESERVED_PREFIX)) {
            throw new BrokerException(ACCESS_REFUSED, kind + " name '" + name + "' contains reserved prefix 'amq.*'");
        }
    }

    /** Seeding takes time, which a server that names no queue need not spend. */
    private static final class Randomness {
        static final SecureRandom SOURCE = new SecureRandom();
    }
}
