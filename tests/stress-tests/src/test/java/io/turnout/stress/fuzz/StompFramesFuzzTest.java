package io.turnout.stress.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.turnout.codec.stomp.HeaderReader;
import io.turnout.codec.stomp.HeartBeats;
import io.turnout.codec.stomp.StompCommand;
import io.turnout.codec.stomp.StompDecoder;
import io.turnout.codec.stomp.StompEncoder;
import io.turnout.codec.stomp.StompException;
import io.turnout.codec.stomp.StompFrame;
import io.turnout.codec.stomp.StompHeader;
import io.turnout.codec.stomp.StompLimits;
import io.turnout.codec.stomp.StompVersion;
import io.turnout.engine.Slice;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** In every version, any split gives the same frames, and a frame's headers and body survive being encoded again. */
class StompFramesFuzzTest extends FuzzTarget {
    /** Low enough for the fuzzer to reach. */
    private static final StompLimits LIMITS = new StompLimits(12, 600, 300);

    private static final String REFUSED = "refused";

    @Override
    protected List<byte[]> seeds() {
        return texts(
                "CONNECT\naccept-version:1.1,1.2\nheart-beat:10,0\npasscode:a\\b:c\n\n\0\n\r\n",
                "SEND\r\ndestination:/topic/a\r\nk\\cey:a\\cb\\nc\\rd\\\\e\r\ncontent-length:3\r\n\r\na\0b\0ACK\nid: 1\n\n\0",
                "SEND\npersistent:true\npriority:4\nexpiration:9\ntimestamp:1\ntype:é\nx:1\nx:2\n\nbody\0");
    }

    @Override
    protected boolean check(byte[] input) {
        boolean anyFrame = false;
        for (StompVersion version : StompVersion.values()) {
            List<String> whole = decode(input, version, Pieces.WHOLE, StompFramesFuzzTest::checkFrame);
            assertThat(decode(input, version, Pieces.BYTES, frame -> {})).isEqualTo(whole);
            assertThat(decode(input, version, Pieces.UNEVEN, frame -> {})).isEqualTo(whole);
            anyFrame |= !List.of(REFUSED).containsAll(whole);
        }
        return anyFrame;
    }

    private static List<String> decode(byte[] input, StompVersion version, Pieces pieces, Consumer<StompFrame> check) {
        StompDecoder decoder = new StompDecoder(LIMITS);
        decoder.version(version);
        List<String> frames = new ArrayList<>();
        try {
            pieces.feed(input, unread -> {
                while (decoder.decode(unread)) {
                    frames.add(decoder.frame().command() + " " + content(decoder.frame()));
                    check.accept(decoder.frame());
                }
            });
        } catch (StompException refusal) {
            frames.add(REFUSED);
        }
        return frames;
    }

    private static void checkFrame(StompFrame frame) {
        StompEncoder encoder = new StompEncoder().begin(StompCommand.MESSAGE);
        for (int index = 0; index < frame.headerCount(); index++) {
            encoder.name(frame.name(index, new Slice()))
                    .append(frame.value(index, new Slice()))
                    .endHeader();
        }
        ByteBuf wire = Unpooled.buffer();
        encoder.end(wire, Slice.of(frame.body()));
        StompDecoder decoder = new StompDecoder(StompLimits.DEFAULT);
        try {
            assertThat(decoder.decode(wire)).isTrue();
        } catch (StompException e) {
            throw new AssertionError("the encoder's frame was refused", e);
        }
        assertThat(content(decoder.frame())).isEqualTo(content(frame));
        try {
            new HeaderReader().read(frame).build().validate();
            HeartBeats beats = HeartBeats.parse(frame.text(StompHeader.HEART_BEAT));
            assertThat(HeartBeats.parse(beats.toString())).isEqualTo(beats);
        } catch (StompException refusal) {
            assertThat(refusal).hasMessageMatching("(?s).*(must be|over the limit).*");
        }
    }

    private static List<String> content(StompFrame frame) {
        List<String> parts = new ArrayList<>();
        for (int index = 0; index < frame.headerCount(); index++) {
            if (frame.known(index) != StompHeader.CONTENT_LENGTH) {
                parts.add(new String(frame.name(index, new Slice()).toArray(), ISO_8859_1));
                parts.add(new String(frame.value(index, new Slice()).toArray(), ISO_8859_1));
            }
        }
        parts.add(new String(frame.body(), ISO_8859_1));
        return parts;
    }
}
