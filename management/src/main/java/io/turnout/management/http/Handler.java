package io.turnout.management.http;

import java.io.IOException;

/**
 * Answers a request, on a worker thread, where it may wait. To refuse, it throws {@link HttpError}, a broker's
 * refusal, or {@link IllegalArgumentException} for bad input.
 */
@FunctionalInterface
public interface Handler {
    Response handle(Request request) throws IOException;
}
