package io.turnout.transport.amqp;

import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.ReplyCode;
import io.turnout.codec.amqp.FrameException;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.FieldTable;
import io.turnout.engine.properties.MalformedPropertiesException;
import java.util.Map;

/** What a client's SASL response holds. */
record Credentials(String login, String password) {
    static final String MECHANISMS = "PLAIN AMQPLAIN";

    static Credentials parse(String mechanism, Slice response) {
        return switch (mechanism) {
            case "PLAIN" -> plain(response.toString());
            case "AMQPLAIN" -> amqplain(response);
            default ->
                throw new FrameException(
                        FrameException.Code.COMMAND_INVALID,
                        "the login mechanism '" + mechanism + "' is none of " + MECHANISMS);
        };
    }

    /** RFC 4616: an identity to act as, which may be empty, then the login and the password, parted by NULs. */
    private static Credentials plain(String response) {
        String[] parts = response.split("\0", 3);
        if (parts.length < 3) {
            throw malformed("a PLAIN response is NUL, the login, NUL, the password");
        }
        if (!parts[0].isEmpty() && !parts[0].equals(parts[1])) {
            throw new BrokerException(ReplyCode.ACCESS_REFUSED, "a user cannot log in to act as another");
        }
        return new Credentials(parts[1], parts[2]);
    }

    private static Credentials amqplain(Slice response) {
        try {
            Map<String, ?> fields = new FieldTable().wrap(response).toMap();
            if (fields.get("LOGIN") instanceof String login && fields.get("PASSWORD") instanceof String password) {
                return new Credentials(login, password);
            }
        } catch (MalformedPropertiesException e) {
            throw malformed("an AMQPLAIN response is a field table, but " + e.getMessage());
        }
        throw malformed("an AMQPLAIN response needs the strings LOGIN and PASSWORD");
    }

    private static FrameException malformed(String reason) {
        return new FrameException(FrameException.Code.SYNTAX_ERROR, reason);
    }

    @Override
    public String toString() {
        return login;
    }
}
