package io.turnout.transport.amqp;

import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.Login;
import io.turnout.broker.spi.ReplyCode;
import io.turnout.codec.amqp.FrameException;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.FieldTable;
import io.turnout.engine.properties.MalformedPropertiesException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the login in a client's SASL response. */
final class Credentials {
    private Credentials() {}

    static String mechanisms(@Nullable String certified) {
        return certified == null ? "PLAIN AMQPLAIN" : "PLAIN AMQPLAIN EXTERNAL";
    }

    /** The certified name is the one in the client's certificate, if that may serve as a login. */
    static Login parse(String mechanism, Slice response, @Nullable String certified) {
        return switch (mechanism) {
            case "PLAIN" -> plain(response.toString());
            case "AMQPLAIN" -> amqplain(response);
            case "EXTERNAL" -> external(certified);
            default ->
                throw new FrameException(
                        FrameException.Code.COMMAND_INVALID,
                        "the login mechanism '" + mechanism + "' is none of " + mechanisms(certified));
        };
    }

    /** As in RabbitMQ, the response is ignored: clients put all sorts there. */
    private static Login external(@Nullable String certified) {
        if (certified == null) {
            throw new BrokerException(
                    ReplyCode.ACCESS_REFUSED,
                    "EXTERNAL needs a client certificate with a name, and a listener that takes it as a login");
        }
        return Login.certificate(certified);
    }

    /** RFC 4616: an identity to act as, which may be empty, then the login and the password, parted by NULs. */
    private static Login plain(String response) {
        String[] parts = response.split("\0", 3);
        if (parts.length < 3) {
            throw malformed("a PLAIN response is NUL, the login, NUL, the password");
        }
        if (!parts[0].isEmpty() && !parts[0].equals(parts[1])) {
            throw new BrokerException(ReplyCode.ACCESS_REFUSED, "a user cannot log in to act as another");
        }
        return Login.password(parts[1], parts[2]);
    }

    private static Login amqplain(Slice response) {
        try {
            Map<String, ?> fields = new FieldTable().wrap(response).toMap();
            if (fields.get("LOGIN") instanceof String login && fields.get("PASSWORD") instanceof String password) {
                return Login.password(login, password);
            }
        } catch (MalformedPropertiesException e) {
            throw malformed("an AMQPLAIN response is a field table, and this is none"); // the cause may quote it
        }
        throw malformed("an AMQPLAIN response needs the strings LOGIN and PASSWORD");
    }

    private static FrameException malformed(String reason) {
        return new FrameException(FrameException.Code.SYNTAX_ERROR, reason);
    }
}
