package io.turnout.management.http;

import static java.lang.System.Logger.Level.ERROR;

import io.netty.handler.codec.http.HttpResponseStatus;
import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.ReplyCode;
import io.turnout.journal.HistoryGoneException;
import io.turnout.management.accounts.NotCommittedException;
import io.turnout.management.json.Document;
import io.turnout.transport.common.BrokerLoop;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;

/** A refusal of a request. Its message is for the client. */
public final class HttpError extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final System.Logger LOG = System.getLogger(HttpListener.class.getName());

    private final int status;

    public HttpError(int status, String reason) {
        super(reason, null, false, false);
        this.status = status;
    }

    public static HttpError notFound() {
        return new HttpError(404, "Not Found");
    }

    /** Decides what a client is told of any failure. */
    static HttpError of(Throwable failure) {
        String reason = String.valueOf(failure.getMessage());
        if (failure instanceof HttpError refusal) {
            return refusal;
        } else if ((failure instanceof CompletionException || failure instanceof UncheckedIOException)
                && failure.getCause() != null) {
            return of(failure.getCause());
        } else if (failure instanceof BrokerException refusal) {
            return new HttpError(statusOf(refusal.code()), reason.substring(reason.indexOf(" - ") + 3));
        } else if (failure instanceof HistoryGoneException) {
            return new HttpError(410, reason);
        } else if (failure instanceof IllegalArgumentException) {
            return new HttpError(400, reason);
        } else if (failure instanceof BrokerLoop.UnavailableException || failure instanceof NotCommittedException) {
            return new HttpError(503, reason);
        } else if (failure instanceof TimeoutException || failure instanceof RejectedExecutionException) {
            return new HttpError(503, "the server is not answering");
        }
        LOG.log(ERROR, "an HTTP request failed", failure);
        return new HttpError(500, "the request failed; the server's log says why");
    }

    /** Returns RabbitMQ's form of an error. */
    Response toResponse() {
        String error = switch (status) {
            case 401 -> "not_authorised";
            case 404 -> "Object Not Found";
            default ->
                HttpResponseStatus.valueOf(status)
                        .reasonPhrase()
                        .toLowerCase(Locale.ROOT)
                        .replace(' ', '_');
        };
        return Response.json(status, Document.of("error", error).with("reason", getMessage()));
    }

    private static int statusOf(ReplyCode code) {
        return switch (code) {
            case ACCESS_REFUSED, NOT_ALLOWED -> 401;
            case NOT_FOUND -> 404;
            case INTERNAL_ERROR -> 500;
            case CONNECTION_FORCED -> 503;
            default -> 400;
        };
    }
}
