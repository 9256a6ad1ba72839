package io.turnout.server.client;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.MalformedFrameException;
import com.rabbitmq.client.ShutdownSignalException;
import java.io.EOFException;
import java.io.IOException;
import java.net.UnknownHostException;
import java.security.cert.CertPathBuilderException;
import java.util.concurrent.TimeoutException;

/** Unwraps the client library's exceptions to the broker's reply text, or the network error. */
final class Refusals {
    private Refusals() {}

    static IOException explain(String what, Throwable failure) {
        return new IOException(what + ": " + reason(failure), failure);
    }

    private static String reason(Throwable failure) {
        if (failure instanceof ShutdownSignalException shutdown) {
            if (shutdown.getReason() instanceof AMQP.Channel.Close close) {
                return close.getReplyCode() + " " + close.getReplyText();
            }
            if (shutdown.getReason() instanceof AMQP.Connection.Close close) {
                return close.getReplyCode() + " " + close.getReplyText();
            }
        }
        if (failure.getCause() != null) {
            return reason(failure.getCause());
        }
        if (failure instanceof UnknownHostException) {
            return "there is no such host";
        }
        if (failure instanceof CertPathBuilderException) {
            return "no trusted authority has signed its certificate; name one with --ca-cert";
        }
        if (failure instanceof TimeoutException) {
            return "it gave no AMQP answer in time";
        }
        if (failure instanceof MalformedFrameException) {
            return "its answer is not AMQP 0-9-1; the port may be for TLS or for another protocol";
        }
        if (failure instanceof EOFException) {
            return "it closed the connection";
        }
        return failure.getMessage() == null ? failure.toString() : failure.getMessage();
    }
}
