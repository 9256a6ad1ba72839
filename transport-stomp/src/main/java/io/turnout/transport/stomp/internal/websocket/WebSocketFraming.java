package io.turnout.transport.stomp.internal.websocket;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.MessageToMessageDecoder;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocket13FrameDecoder;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketServerProtocolConfig;
import io.netty.handler.codec.http.websocketx.WebSocketServerProtocolHandler;
import io.turnout.codec.stomp.StompLimits;
import java.util.List;

/**
 * Carries STOMP over WebSocket. What comes in is one stream, however it is cut into messages. What goes out has been
 * made into messages by {@code FrameWriter}.
 */
public final class WebSocketFraming extends MessageToMessageDecoder<WebSocketFrame> {
    private static final WebSocketServerProtocolConfig CONFIG = WebSocketServerProtocolConfig.newBuilder()
            .websocketPath("/")
            .checkStartsWith(true)
            .subprotocols("v12.stomp,v11.stomp,v10.stomp")
            .maxFramePayloadLength(StompLimits.DEFAULT.maxHeadBytes() + StompLimits.DEFAULT.maxBodyBytes() + 1)
            .build();

    private WebSocketFraming() {}

    public static void addTo(ChannelPipeline pipeline, Origins origins) {
        pipeline.addLast(
                new HttpServerCodec(UpgradeHeaders.decoding()),
                new HttpObjectAggregator(0),
                new UpgradeGuard(origins),
                new ControlFrames(),
                new WebSocketFraming());
    }

    @Override
    protected void decode(ChannelHandlerContext context, WebSocketFrame message, List<Object> out) {
        out.add(message.content().retain());
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof WebSocketServerProtocolHandler.HandshakeComplete) {
            context.pipeline()
                    .replace(WebSocket13FrameDecoder.class, null, new WebSocketDecoder(CONFIG.decoderConfig()));
        }
        context.fireUserEventTriggered(event);
    }

    /** Netty's handshake and control frames, but with no pongs piling up for a peer that pings and never reads. */
    private static final class ControlFrames extends WebSocketServerProtocolHandler {
        ControlFrames() {
            super(CONFIG);
        }

        @Override
        protected void decode(ChannelHandlerContext context, WebSocketFrame frame, List<Object> out) throws Exception {
            if (!(frame instanceof PingWebSocketFrame) || context.channel().isWritable()) {
                super.decode(context, frame, out);
            }
        }
    }
}
