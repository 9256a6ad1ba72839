package io.turnout.transport.stomp.internal.websocket;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PongWebSocketFrame;
import io.netty.handler.codec.http.websocketx.Utf8FrameValidator;
import io.netty.handler.codec.http.websocketx.WebSocket13FrameDecoder;
import io.netty.handler.codec.http.websocketx.WebSocketDecoderConfig;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import io.turnout.stress.fuzz.FuzzTarget;
import io.turnout.stress.fuzz.Pieces;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/** In any split, our decoder gives the bytes and control frames that Netty's gives, and refuses where it does. */
class WebSocketFuzzTest extends FuzzTarget {
    private static final WebSocketDecoderConfig CONFIG = WebSocketDecoderConfig.newBuilder()
            .maxFramePayloadLength(1 << 20)
            .closeOnProtocolViolation(false)
            .build();

    private static final String REFUSED = "<refused>";

    @Override
    protected List<byte[]> seeds() {
        String text = "818b00000000" + "6162636465666768c3a969";
        String binary = "828301020304" + "ff00fe";
        String ping = "898100000000" + "70";
        String fragments = "018100000000c3" + ping + "808100000000a9";
        String longer = "81fe007e01010101" + "61".repeat(126);
        String close = "888200000000" + "03e8";
        return Stream.of(text + binary + text, fragments + text + close + text, longer + ping + binary)
                .map(HexFormat.of()::parseHex)
                .toList();
    }

    @Override
    protected boolean check(byte[] input) {
        String nettys = new Transcript().of(new WebSocket13FrameDecoder(CONFIG), input, Pieces.WHOLE);
        for (Pieces pieces : Pieces.values()) {
            assertThat(new Transcript().of(new WebSocketDecoder(CONFIG), input, pieces))
                    .isEqualTo(nettys);
        }
        return !nettys.endsWith(REFUSED);
    }

    private static final class Transcript extends SimpleChannelInboundHandler<Object> {
        private final StringBuilder heard = new StringBuilder();
        private boolean refused;

        String of(ChannelHandler decoder, byte[] stream, Pieces pieces) {
            pieces.feed(stream, new EmbeddedChannel(decoder, new Utf8FrameValidator(false), this));
            return heard + (refused ? REFUSED : "");
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, Object message) {
            if (refused) {
                return;
            }
            if (message instanceof PingWebSocketFrame
                    || message instanceof PongWebSocketFrame
                    || message instanceof CloseWebSocketFrame) {
                heard.append(message.getClass().getSimpleName());
            }
            ByteBuf payload = message instanceof WebSocketFrame frame ? frame.content() : (ByteBuf) message;
            heard.append(payload.toString(ISO_8859_1));
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            refused = true;
        }
    }
}
