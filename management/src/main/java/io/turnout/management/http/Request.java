package io.turnout.management.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.channel.Channel;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.handler.ssl.SslHandler;
import io.turnout.broker.User;
import io.turnout.management.json.Fields;
import io.turnout.management.json.StrictJson;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One request, with the user who made it. */
public final class Request {
    final HttpRequest head;
    final Channel channel;
    final HttpMemory.Share memory;
    final List<String> segments;
    Map<String, String> variables = Map.of();
    byte[] content = {};

    @Nullable
    User loggedIn;

    private final Map<String, List<String>> query;

    /** Throws {@link IllegalArgumentException} for a bad escape in the path or the query. */
    Request(HttpRequest head, Channel channel, HttpMemory.Share memory) {
        this.memory = memory;
        this.head = head;
        this.channel = channel;
        QueryStringDecoder uri = new QueryStringDecoder(head.uri());
        query = uri.parameters();
        // The codec reads the line as Latin-1, and curl sends names in UTF-8 as they are.
        segments = Routes.split(new String(uri.rawPath().getBytes(ISO_8859_1), UTF_8)).stream()
                .map(segment -> QueryStringDecoder.decodeComponent(segment.replace("+", "%2B")))
                .toList();
    }

    /** Returns who is logged in, which nobody is on a route for {@link Role#ANYONE}. */
    public User user() {
        return Objects.requireNonNull(loggedIn, "this route needs no login");
    }

    /** Returns the part of the path that the route's pattern names, unescaped. */
    public String path(String variable) {
        return Objects.requireNonNull(variables.get(variable), variable);
    }

    public boolean hasPath(String variable) {
        return variables.containsKey(variable);
    }

    public @Nullable String query(String name) {
        return query.containsKey(name) ? query.get(name).get(0) : null;
    }

    /** Refuses any other query parameter. */
    public void allowOnly(String... known) {
        if (!List.of(known).containsAll(query.keySet())) {
            throw new HttpError(400, "the query parameters here are " + String.join(", ", known));
        }
    }

    public @Nullable String header(String name) {
        return head.headers().get(name);
    }

    public Fields json() {
        return StrictJson.read(content);
    }

    /** Counts heap that the answer will hold until it has been sent. */
    public void hold(long bytes) {
        memory.add(bytes);
    }

    /** Tells whether more may be {@linkplain #hold held}. */
    public boolean hasRoom() {
        return memory.hasRoom();
    }

    /** Returns the refusal of a request that has no room. */
    public HttpError lackOfRoom() {
        return memory.refusal();
    }

    boolean isSecure() {
        return channel.pipeline().get(SslHandler.class) != null;
    }
}
