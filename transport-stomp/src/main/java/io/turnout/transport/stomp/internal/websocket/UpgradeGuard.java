package io.turnout.transport.stomp.internal.websocket;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.turnout.transport.common.socket.Relays;

/** Lets through only a WebSocket upgrade from an allowed page, or from a program, which names no origin. */
final class UpgradeGuard extends SimpleChannelInboundHandler<FullHttpRequest> {
    private static final String WEBSOCKET_VERSION = "13";

    private final Origins origins;

    UpgradeGuard(Origins origins) {
        this.origins = origins;
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {
        String origin = request.headers().get(HttpHeaderNames.ORIGIN);
        // Drafts of WebSocket name the origin in other headers, so they are refused.
        if (request.decoderResult().isFailure()
                || !request.uri().startsWith("/")
                || !request.headers().contains(HttpHeaderNames.SEC_WEBSOCKET_VERSION, WEBSOCKET_VERSION, false)) {
            refuse(context, HttpResponseStatus.BAD_REQUEST, "This port speaks STOMP over WebSocket.\n");
        } else if (origin != null && !origins.allows(origin)) {
            refuse(context, HttpResponseStatus.FORBIDDEN, "This page's origin is not among the allowed origins.\n");
        } else {
            if ((origin != null && !Origins.isLocal(origin))
                    || Relays.PROXY_HEADERS.stream().anyMatch(request.headers()::contains)) {
                Relays.mark(context.channel());
            }
            context.fireChannelRead(request.retain());
        }
    }

    private static void refuse(ChannelHandlerContext context, HttpResponseStatus status, String reason) {
        FullHttpResponse response =
                new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, status, Unpooled.copiedBuffer(reason, UTF_8));
        response.headers().set(HttpHeaderNames.CONTENT_TYPE, HttpHeaderValues.TEXT_PLAIN);
        HttpUtil.setContentLength(response, response.content().readableBytes());
        var unused = context.writeAndFlush(response).addListener(ChannelFutureListener.CLOSE);
    }
}
