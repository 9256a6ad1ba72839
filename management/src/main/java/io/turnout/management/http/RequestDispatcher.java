package io.turnout.management.http;

import io.netty.channel.Channel;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.turnout.management.scan.SortedScan;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Checks, authenticates and routes the requests of all of a listener's connections. The listener's thread owns it. */
final class RequestDispatcher {
    /** A window of a listing, and the first part of an answer as it is built and copied. */
    private static final long WORKING_BYTES = SortedScan.WINDOW_BYTES + 2L * Response.WHOLE_JSON_BYTES;

    final HttpMemory memory;
    final ConnectionLimits limits = new ConnectionLimits();
    final Executor workers;

    private final BrowserGuard guard;
    private final Logins logins;
    private final Supplier<Routes> source;
    private @Nullable Routes routes;

    RequestDispatcher(BrowserGuard guard, Logins logins, Supplier<Routes> source, Executor workers, HttpMemory memory) {
        this.memory = memory;
        this.guard = guard;
        this.logins = logins;
        this.source = source;
        this.workers = workers;
    }

    /** Turns a failure into a response. A script's 401 has no challenge, which would open the browser's login dialog. */
    static Response refusal(Throwable failure, @Nullable Request request) {
        Response response = HttpError.of(failure).toResponse();
        boolean fromPage = request != null
                && (request.header("x-requested-with") != null || request.segments.indexOf("console") == 0);
        return response.status() == 401 && !fromPage
                ? response.withHeader("www-authenticate", "Basic realm=\"Turnout\", charset=\"UTF-8\"")
                : response;
    }

    Request open(HttpRequest head, Channel channel, HttpMemory.Share share) {
        Request request = new Request(head, channel, share);
        guard.check(request);
        return request;
    }

    Routes routes() {
        if (routes == null) {
            routes = source.get();
        }
        return routes;
    }

    /** Checks the user again first: they may have been deleted, or lost a tag, while the body was arriving. */
    Response answer(Upload whole) {
        Request request = whole.request;
        if (request.loggedIn != null) {
            request.loggedIn = logins.current(request.loggedIn);
            whole.route.role().require(request.user());
        }
        // The health check and the console's files cost little, and must not wait.
        boolean mayWait = whole.route.role() != Role.ANYONE;
        try {
            if (mayWait) {
                request.memory.startWork(WORKING_BYTES);
            }
            Response response = whole.handle();
            // The answer to a change is never refused, since the change has been made.
            boolean changesNothing = request.head.method().equals(HttpMethod.GET) || response.stream != null;
            if (mayWait && changesNothing && response.heldBytes() > HttpMemory.SMALL_BYTES) {
                request.memory.addWhenRoom(response.heldBytes());
            } else {
                request.memory.add(response.heldBytes());
            }
            return response;
        } finally {
            request.memory.endWork();
        }
    }

    /** Gives a request its user, if the role needs one. */
    CompletableFuture<?> logIn(Request request, Role role) {
        if (role == Role.ANYONE) {
            return CompletableFuture.completedFuture(request);
        }
        return CompletableFuture.completedFuture(routes())
                .thenCompose(all -> logins.identify(request, all))
                .thenAccept(user -> {
                    role.require(user);
                    request.loggedIn = user;
                });
    }
}
