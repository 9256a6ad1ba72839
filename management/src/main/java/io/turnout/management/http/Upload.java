package io.turnout.management.http;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.handler.codec.http.HttpUtil;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/** The body of a request that has been admitted, as it arrives. It is counted as the tree of JSON that it will become. */
final class Upload {
    /** The buffer as it doubles, its copy, and the text in the tree. */
    private static final int PER_BYTE = 4;

    private static final int PER_CONTAINER = 128;
    private static final int PER_STRING = 56;
    private static final int PER_ELEMENT = 24;

    final Request request;
    final Routes.Route route;

    private ByteArrayOutputStream body = new ByteArrayOutputStream(0);
    private boolean inString;
    private boolean escaped;

    Upload(Request request, Routes.Route route) {
        this.request = request;
        this.route = route;
        checkSize(HttpUtil.getContentLength(request.head, 0L));
    }

    void add(ByteBuf part) {
        checkSize((long) body.size() + part.readableBytes());
        byte[] bytes = ByteBufUtil.getBytes(part);
        long heapBytes = (long) PER_BYTE * bytes.length;
        for (byte next : bytes) {
            heapBytes += nodeBytes(next);
        }
        request.memory.receive(heapBytes);
        body.writeBytes(bytes);
    }

    /** Runs the handler, on a worker. */
    Response handle() {
        request.content = body.toByteArray();
        body = new ByteArrayOutputStream(0);
        try {
            return route.handler().handle(request);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private int nodeBytes(byte next) {
        if (inString) {
            inString = escaped || next != '"';
            escaped = !escaped && next == '\\';
            return 0;
        }
        inString = next == '"';
        return inString ? PER_STRING : next == '{' || next == '[' ? PER_CONTAINER : next == ',' ? PER_ELEMENT : 0;
    }

    private void checkSize(long bytes) {
        if (bytes > route.role().maxBodyBytes) {
            throw new HttpError(413, "the body is larger than the limit of " + route.role().maxBodyBytes + " bytes");
        }
    }
}
