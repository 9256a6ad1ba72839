package io.turnout.bus.zmq.internal.curve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.bouncycastle.util.Arrays.concatenate;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.turnout.bus.zmq.internal.zmtp.Frames;
import io.turnout.bus.zmq.internal.zmtp.Framing;
import io.turnout.bus.zmq.internal.zmtp.Zmtp;
import io.turnout.bus.zmq.internal.zmtp.ZmtpConnection;
import io.turnout.stress.fuzz.FuzzTarget;
import io.turnout.stress.fuzz.Pieces;
import java.io.EOFException;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Any split gives the same messages or the same refusal, and the messages survive being written again with CURVE. */
class ZmtpFramesFuzzTest extends FuzzTarget {
    /** Low enough for the fuzzer to reach. */
    private static final int MOST_MESSAGE_BYTES = 600;

    private static final byte[] SESSION_KEY = Frames.bytes("k".repeat(Box.KEY_BYTES));

    @Override
    protected List<byte[]> seeds() {
        ByteBuf frames = Unpooled.buffer();
        Framing.PLAIN.write(frames, Zmtp.MORE, Frames.EMPTY);
        Framing.PLAIN.write(frames, Zmtp.COMMAND, Zmtp.command("PING", Frames.bytes("\0\0context")));
        Framing.PLAIN.write(frames, 0, Frames.VIP1);
        byte[] few = concatenate(handshake(), ByteBufUtil.getBytes(frames));
        Framing.PLAIN.write(frames, 0, new byte[256]);
        return List.of(few, concatenate(handshake(), ByteBufUtil.getBytes(frames)));
    }

    @Override
    protected boolean check(byte[] input) {
        Listener whole = new Listener(Framing.PLAIN).hear(input, Pieces.WHOLE);
        assertThat(new Listener(Framing.PLAIN).hear(input, Pieces.BYTES).lines).isEqualTo(whole.lines);
        assertThat(new Listener(Framing.PLAIN).hear(input, Pieces.UNEVEN).lines).isEqualTo(whole.lines);

        ByteBuf encrypted = Unpooled.buffer().writeBytes(handshake());
        Framing sender = new CurveFraming(SESSION_KEY, false, 0, 0);
        for (List<String> message : whole.messages) {
            for (int i = 0; i < message.size(); i++) {
                sender.write(encrypted, i + 1 < message.size() ? Zmtp.MORE : 0, Frames.bytes(message.get(i)));
            }
        }
        Listener again = new Listener(new CurveFraming(SESSION_KEY, true, 0, 0));
        assertThat(again.hear(ByteBufUtil.getBytes(encrypted), Pieces.UNEVEN).messages)
                .isEqualTo(whole.messages);
        return !whole.messages.isEmpty();
    }

    private static byte[] handshake() {
        ByteBuf bytes = Unpooled.buffer().writeBytes(Zmtp.greeting(false, false));
        Framing.PLAIN.write(bytes, Zmtp.COMMAND, Zmtp.command("READY", Zmtp.metadata("DEALER", "agent")));
        return ByteBufUtil.getBytes(bytes);
    }

    private static final class Listener {
        final List<List<String>> messages = new ArrayList<>();
        final List<Object> lines = new ArrayList<>(List.of(messages));

        private final EmbeddedChannel channel = new EmbeddedChannel();
        private final Framing framing;
        private final ZmtpConnection wire =
                new ZmtpConnection(channel, false, greeting -> awaitReady(), cause -> this.end = cause);
        private Throwable end;

        Listener(Framing framing) {
            this.framing = framing;
            wire.greet(true);
        }

        Listener hear(byte[] stream, Pieces pieces) {
            pieces.feed(stream, channel);
            if (!(end instanceof ProtocolException || end instanceof EOFException)) {
                throw new AssertionError("the connection ended neither by refusal nor by its peer", end);
            }
            lines.add(end.getClass());
            return this;
        }

        private void awaitReady() {
            wire.expect(ready -> {
                lines.add(Zmtp.properties(Zmtp.expect("READY", ready)));
                int most = framing.equals(Framing.PLAIN) ? MOST_MESSAGE_BYTES : Frames.MAX_MESSAGE_BYTES;
                wire.open(framing, most, this::note, () -> {});
            });
        }

        private void note(byte[][] frames) {
            messages.add(Stream.of(frames).map(Frames::text).toList());
        }
    }
}
