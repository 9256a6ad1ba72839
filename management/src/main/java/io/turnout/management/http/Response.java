package io.turnout.management.http;

import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.turnout.management.json.JsonChunks;
import io.turnout.management.scan.SortedScan;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An answer to a request. Its body is whole, or JSON in chunks, or server-sent events. */
public final class Response {
    static final int WHOLE_JSON_BYTES = 500_000;

    private static final byte[] NO_BODY = {};

    /** An event is sent only to a reader who keeps up, so this is the socket's buffer and one update. */
    private static final int EVENT_STREAM_BYTES = 256 * 1024;

    private final int status;
    private final Map<String, String> headers;
    /** With {@link #rest}, the first chunk. */
    final byte[] body;

    final @Nullable JsonChunks rest;
    final @Nullable Consumer<EventStream> stream;

    private Response(
            int status,
            Map<String, String> headers,
            byte[] body,
            @Nullable JsonChunks rest,
            @Nullable Consumer<EventStream> stream) {
        this.status = status;
        this.headers = headers;
        this.body = body;
        this.rest = rest;
        this.stream = stream;
    }

    public static Response empty(int status) {
        return new Response(status, Map.of(), NO_BODY, null, null);
    }

    public static Response of(int status, String contentType, byte[] body) {
        return new Response(status, Map.of("content-type", contentType), body, null, null);
    }

    public static Response json(Object value) {
        return json(200, value);
    }

    /** Writes the first 500 kB at once. Any streams in the value are read further only as the client takes the answer. */
    public static Response json(int status, Object value) {
        JsonChunks chunks = new JsonChunks(value);
        byte[] first = chunks.next(WHOLE_JSON_BYTES);
        return new Response(
                status, Map.of("content-type", "application/json"), first, chunks.hasMore() ? chunks : null, null);
    }

    /** Returns server-sent events. The start runs on a worker thread, even if the client has gone by then. */
    public static Response events(Consumer<EventStream> start) {
        return new Response(200, Map.of("content-type", "text/event-stream"), NO_BODY, null, start);
    }

    /** Returns this response with one more header, or another value for one. */
    public Response withHeader(String name, String value) {
        Map<String, String> all = new HashMap<>(headers);
        all.put(name.toLowerCase(Locale.ROOT), value);
        return new Response(status, all, body, rest, stream);
    }

    /** Returns the most that it holds while it is sent. The socket makes a copy of the body. */
    long heldBytes() {
        return stream != null ? EVENT_STREAM_BYTES : 2L * body.length + (rest == null ? 0 : SortedScan.WINDOW_BYTES);
    }

    int status() {
        return status;
    }

    /** Returns the whole response, or the head of one in chunks or of events. */
    HttpResponse encode(boolean keepAlive) {
        HttpResponseStatus code = HttpResponseStatus.valueOf(status);
        boolean whole = stream == null && rest == null;
        HttpResponse response = whole
                ? new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, code, Unpooled.wrappedBuffer(body))
                : new DefaultHttpResponse(HttpVersion.HTTP_1_1, code);
        response.headers()
                .set("cache-control", "no-store")
                .set("x-content-type-options", "nosniff")
                .set("content-security-policy", "default-src 'none'; frame-ancestors 'none'")
                .set("connection", keepAlive && stream == null ? "keep-alive" : "close");
        if (whole) {
            HttpUtil.setContentLength(response, body.length);
        }
        headers.forEach(response.headers()::set);
        return response;
    }
}
