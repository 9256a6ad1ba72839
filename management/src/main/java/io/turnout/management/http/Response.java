package io.turnout.management.http;

import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.turnout.management.json.Json;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An answer to a request. It does not change, so one can be given again and again. */
public final class Response {
    private static final byte[] NO_BODY = {};

    private final int status;
    private final Map<String, String> headers;
    private final byte[] body;
    final @Nullable Consumer<EventStream> stream;

    private Response(int status, Map<String, String> headers, byte[] body, @Nullable Consumer<EventStream> stream) {
        this.status = status;
        this.headers = headers;
        this.body = body;
        this.stream = stream;
    }

    public static Response empty(int status) {
        return new Response(status, Map.of(), NO_BODY, null);
    }

    public static Response of(int status, String contentType, byte[] body) {
        return new Response(status, Map.of("content-type", contentType), body, null);
    }

    public static Response json(Object value) {
        return json(200, value);
    }

    public static Response json(int status, Object value) {
        return of(status, "application/json", Json.write(value));
    }

    /** Returns server-sent events. The start runs on a worker thread, even if the client has gone by then. */
    public static Response events(Consumer<EventStream> start) {
        return new Response(200, Map.of("content-type", "text/event-stream"), NO_BODY, start);
    }

    /** Returns this response with one more header, or another value for one. */
    public Response withHeader(String name, String value) {
        Map<String, String> all = new HashMap<>(headers);
        all.put(name.toLowerCase(Locale.ROOT), value);
        return new Response(status, all, body, stream);
    }

    int status() {
        return status;
    }

    /** Returns the whole response or, of a stream, the head. A stream ends with its connection. */
    HttpResponse encode(boolean keepAlive) {
        HttpResponseStatus code = HttpResponseStatus.valueOf(status);
        HttpResponse response = stream == null
                ? new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, code, Unpooled.wrappedBuffer(body))
                : new DefaultHttpResponse(HttpVersion.HTTP_1_1, code);
        response.headers()
                .set("cache-control", "no-store")
                .set("x-content-type-options", "nosniff")
                .set("content-security-policy", "default-src 'none'; frame-ancestors 'none'")
                .set("connection", keepAlive && stream == null ? "keep-alive" : "close");
        if (stream == null) {
            HttpUtil.setContentLength(response, body.length);
        }
        headers.forEach(response.headers()::set);
        return response;
    }
}
