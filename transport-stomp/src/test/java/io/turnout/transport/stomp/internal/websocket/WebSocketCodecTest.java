package io.turnout.transport.stomp.internal.websocket;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandler;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.ContinuationWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CorruptedWebSocketFrameException;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.Utf8FrameValidator;
import io.netty.handler.codec.http.websocketx.WebSocket13FrameDecoder;
import io.netty.handler.codec.http.websocketx.WebSocket13FrameEncoder;
import io.netty.handler.codec.http.websocketx.WebSocketDecoderConfig;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Holds Turnout's short cuts to what Netty's codec does alone. */
class WebSocketCodecTest {
    private static final WebSocketDecoderConfig CONFIG =
            WebSocketDecoderConfig.newBuilder().maxFramePayloadLength(1 << 20).build();
    private static final int[] LENGTHS = {0, 1, 7, 8, 9, 125, 126, 127, 300, 65_535, 65_536};

    private final Random random = new Random(5);
    private final Random masks = new Random(6);

    @Test
    void anyStreamIsReadOrRefusedAsNettyWould() {
        int refused = 0;
        for (int round = 0; round < 400; round++) {
            ByteBuf stream = Unpooled.buffer();
            for (int frames = 0; frames < 5; frames++) {
                int start = stream.writerIndex();
                encode(anyFrame(), true, stream);
                if (random.nextInt(25) == 0) {
                    int at = start + random.nextInt(4);
                    stream.setByte(at, stream.getByte(at) ^ 1 << random.nextInt(Byte.SIZE));
                }
            }
            int cut = 1 + random.nextInt(1 + stream.readableBytes() / 8);
            String expected = read(new WebSocket13FrameDecoder(CONFIG), stream, cut);
            assertThat(read(new WebSocketDecoder(CONFIG), stream, cut).equals(expected))
                    .as("round %d", round)
                    .isTrue();
            refused += expected.endsWith("refused") ? 1 : 0;
        }
        assertThat(refused).isBetween(40, 360);
    }

    @Test
    void textThatFollowsInvalidTextIsNotRead() {
        ByteBuf stream = Unpooled.buffer();
        encode(new TextWebSocketFrame(text(8).writeByte(0xFF)), true, stream);
        encode(new TextWebSocketFrame("later"), true, stream);

        assertThat(read(new WebSocketDecoder(CONFIG), stream, stream.readableBytes()))
                .isEqualTo("refused");
    }

    @Test
    void messagesAreWrittenAsNettyWould() {
        for (int length : LENGTHS) {
            for (int room : new int[] {WebSocketLayout.headerBytes(length), WebSocketLayout.headerBytes(1 << 20)}) {
                for (ByteBuf payload : new ByteBuf[] {text(length), text(length).writeByte(0xFF)}) {
                    boolean isText = payload.readableBytes() == length;
                    int header = Math.max(room, WebSocketLayout.headerBytes(payload.readableBytes()));
                    ByteBuf ours = Unpooled.directBuffer().writeZero(header).writeBytes(payload.duplicate());
                    WebSocketLayout.finish(ours, 0, header);

                    ByteBuf expected = Unpooled.buffer();
                    encode(
                            isText ? new TextWebSocketFrame(payload) : new BinaryWebSocketFrame(payload),
                            false,
                            expected);
                    assertThat(ours.equals(expected)).as("%d bytes", length).isTrue();
                    ours.release();
                }
            }
        }
    }

    private WebSocketFrame anyFrame() {
        ByteBuf payload = text(LENGTHS[random.nextInt(LENGTHS.length)]);
        return switch (random.nextInt(20)) {
            case 0 -> new TextWebSocketFrame(false, 0, payload);
            case 1, 2 -> new ContinuationWebSocketFrame(random.nextBoolean(), 0, payload);
            case 3, 4 -> new PingWebSocketFrame(text(3));
            case 5 -> new CloseWebSocketFrame(1000, "");
            case 6 -> new TextWebSocketFrame(payload.writeByte(0xC3));
            case 7, 8, 9 -> new BinaryWebSocketFrame(payload.writeByte(0xFF));
            default -> new TextWebSocketFrame(payload);
        };
    }

    private ByteBuf text(int bytes) {
        ByteBuf text = Unpooled.buffer();
        int accentAt = random.nextInt(1 + 2 * bytes);
        while (text.writerIndex() < bytes) {
            boolean accent = text.writerIndex() == accentAt && accentAt + 2 <= bytes;
            text.writeCharSequence(accent ? "ð" : Character.toString('a' + random.nextInt(26)), UTF_8);
        }
        return text;
    }

    private void encode(WebSocketFrame frame, boolean masked, ByteBuf out) {
        EmbeddedChannel channel = new EmbeddedChannel(new WebSocket13FrameEncoder(masked ? masks::nextInt : null));
        channel.writeOutbound(frame);
        for (ByteBuf part; (part = channel.readOutbound()) != null; part.release()) {
            out.writeBytes(part);
        }
    }

    /** Returns the data, with a mark for each control frame and for a refusal. */
    private static String read(ChannelHandler decoder, ByteBuf stream, int cut) {
        EmbeddedChannel channel = new EmbeddedChannel(decoder, new Utf8FrameValidator());
        boolean refused = false;
        for (int at = 0; at < stream.readableBytes() && !refused; at += cut) {
            try {
                channel.writeInbound(stream.copy(at, Math.min(cut, stream.readableBytes() - at)));
            } catch (CorruptedWebSocketFrameException e) {
                refused = true;
            }
        }
        StringBuilder seen = new StringBuilder();
        for (Object message : channel.inboundMessages()) {
            seen.append(message instanceof PingWebSocketFrame ? "<ping>" : "")
                    .append(message instanceof CloseWebSocketFrame ? "<close>" : "")
                    .append((message instanceof WebSocketFrame frame ? frame.content() : (ByteBuf) message)
                            .toString(ISO_8859_1));
        }
        channel.releaseInbound();
        channel.releaseOutbound();
        return seen + (refused ? "refused" : "");
    }
}
