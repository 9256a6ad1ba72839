package io.turnout.management.http;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.handler.codec.http.HttpUtil;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/** The body of a request that has been admitted, as it arrives. */
final class Upload {
    final Request request;
    final Routes.Route route;

    private final ConnectionLimits limits;
    private ByteArrayOutputStream body = new ByteArrayOutputStream(0);

    Upload(Request request, Routes.Route route, ConnectionLimits limits) {
        this.request = request;
        this.route = route;
        this.limits = limits;
        checkSize(HttpUtil.getContentLength(request.head, 0L));
    }

    void add(ByteBuf part) {
        checkSize((long) body.size() + part.readableBytes());
        limits.hold(part.readableBytes());
        body.writeBytes(ByteBufUtil.getBytes(part));
    }

    /** Runs the handler, on a worker. */
    Response handle() {
        request.content = body.toByteArray();
        try {
            return route.handler().handle(request);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void release() {
        limits.release(body.size());
        body = new ByteArrayOutputStream(0);
    }

    private void checkSize(long bytes) {
        if (bytes > route.role().maxBodyBytes) {
            throw new HttpError(413, "the body is larger than the limit of " + route.role().maxBodyBytes + " bytes");
        }
    }
}
