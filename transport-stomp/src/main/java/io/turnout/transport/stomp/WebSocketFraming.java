package io.turnout.transport.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.MessageToMessageCodec;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketServerProtocolConfig;
import io.netty.handler.codec.http.websocketx.WebSocketServerProtocolHandler;
import io.turnout.codec.stomp.StompLimits;
import java.util.List;

/**
 * Carries STOMP over WebSocket. What comes in is one stream, however it is cut into messages. Each frame that goes out
 * is a message of its own, text if it can be, since that is all that simple clients take.
 */
final class WebSocketFraming extends MessageToMessageCodec<WebSocketFrame, ByteBuf> {
    private static final WebSocketServerProtocolConfig CONFIG = WebSocketServerProtocolConfig.newBuilder()
            .websocketPath("/")
            .checkStartsWith(true)
            .subprotocols("v12.stomp,v11.stomp,v10.stomp")
            .maxFramePayloadLength(StompLimits.DEFAULT.maxHeadBytes() + StompLimits.DEFAULT.maxBodyBytes() + 1)
            .build();

    private WebSocketFraming() {}

    static void addTo(ChannelPipeline pipeline, Origins origins) {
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

    /** Takes frames that {@link Outbox} has each preceded with its length. */
    @Override
    protected void encode(ChannelHandlerContext context, ByteBuf frames, List<Object> out) {
        while (frames.isReadable()) {
            ByteBuf frame = frames.readRetainedSlice(frames.readInt());
            out.add(ByteBufUtil.isText(frame, UTF_8) ? new TextWebSocketFrame(frame) : new BinaryWebSocketFrame(frame));
        }
        if (out.isEmpty()) {
            out.add(frames.retain()); // an empty write still has a promise to keep
        }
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
