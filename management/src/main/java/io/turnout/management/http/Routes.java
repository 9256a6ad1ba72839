package io.turnout.management.http;

import io.netty.handler.codec.http.HttpMethod;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the listener serves. In a pattern such as {@code /api/queues/{vhost}}, a name in braces stands for one segment,
 * and a last one such as {@code {*rest}} for any number. The first route that fits is taken.
 */
public final class Routes {
    record Route(@Nullable HttpMethod method, List<String> pattern, Role role, Handler handler) {}

    private final List<Route> routes = new ArrayList<>();
    private final List<Function<Request, @Nullable String>> identifiers = new ArrayList<>();

    /** Adds a route for GET and HEAD. */
    public Routes get(String pattern, Role role, Handler handler) {
        return add(HttpMethod.GET, pattern, role, handler);
    }

    public Routes post(String pattern, Role role, Handler handler) {
        return add(HttpMethod.POST, pattern, role, handler);
    }

    public Routes put(String pattern, Role role, Handler handler) {
        return add(HttpMethod.PUT, pattern, role, handler);
    }

    public Routes delete(String pattern, Role role, Handler handler) {
        return add(HttpMethod.DELETE, pattern, role, handler);
    }

    /** Adds a route for every method. */
    public Routes any(String pattern, Role role, Handler handler) {
        return add(null, pattern, role, handler);
    }

    /** Adds a way to name a request's user, which comes before the others. It may refuse, and must not wait. */
    public Routes identifyBy(Function<Request, @Nullable String> identifier) {
        identifiers.add(identifier);
        return this;
    }

    static List<String> split(String path) {
        if (!path.startsWith("/")) {
            throw new IllegalArgumentException("the path must start with /");
        }
        return path.equals("/") ? List.of() : List.of(path.substring(1).split("/"));
    }

    /** Finds a request's route, and gives the request its variables. */
    Route match(Request request) {
        HttpMethod method = request.head.method().equals(HttpMethod.HEAD) ? HttpMethod.GET : request.head.method();
        boolean pathExists = false;
        for (Route route : routes) {
            Map<String, String> variables = variables(route.pattern(), request.segments);
            if (variables != null && (route.method() == null || method.equals(route.method()))) {
                request.variables = variables;
                return route;
            }
            pathExists |= variables != null;
        }
        throw pathExists ? new HttpError(405, "this path does not take that method") : HttpError.notFound();
    }

    Optional<String> identify(Request request) {
        return identifiers.stream()
                .flatMap(identifier -> Stream.ofNullable(identifier.apply(request)))
                .findFirst();
    }

    private Routes add(@Nullable HttpMethod method, String pattern, Role role, Handler handler) {
        routes.add(new Route(method, split(pattern), role, handler));
        return this;
    }

    private static @Nullable Map<String, String> variables(List<String> pattern, List<String> segments) {
        Map<String, String> variables = new HashMap<>();
        for (int i = 0; i < pattern.size(); i++) {
            String part = pattern.get(i);
            if (part.startsWith("{*")) {
                variables.put(
                        part.substring(2, part.length() - 1), String.join("/", segments.subList(i, segments.size())));
                return variables;
            } else if (i < segments.size() && part.startsWith("{")) {
                variables.put(part.substring(1, part.length() - 1), segments.get(i));
            } else if (i == segments.size() || !part.equals(segments.get(i))) {
                return null;
            }
        }
        return pattern.size() == segments.size() ? variables : null;
    }
}
