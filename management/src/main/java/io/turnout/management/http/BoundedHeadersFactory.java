package io.turnout.management.http;

import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpHeadersFactory;
import io.netty.handler.codec.http.TooLongHttpHeaderException;

/** Bounds the number of a request's headers. Netty bounds only their bytes, and many short ones take far more memory. */
final class BoundedHeadersFactory implements HttpHeadersFactory {
    private static final int MOST = 64;

    @Override
    public HttpHeaders newHeaders() {
        return new DefaultHttpHeaders() {
            @Override
            public HttpHeaders add(CharSequence name, Object value) {
                if (size() >= MOST) {
                    throw new TooLongHttpHeaderException("more than " + MOST + " headers");
                }
                return super.add(name, value);
            }
        };
    }

    @Override
    public HttpHeaders newEmptyHeaders() {
        return newHeaders();
    }
}
