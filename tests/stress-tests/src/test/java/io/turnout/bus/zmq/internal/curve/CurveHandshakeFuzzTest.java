package io.turnout.bus.zmq.internal.curve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.bouncycastle.util.Arrays.concatenate;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.turnout.bus.zmq.internal.zmtp.Frames;
import io.turnout.bus.zmq.internal.zmtp.Zmtp;
import io.turnout.stress.fuzz.Choices;
import io.turnout.stress.fuzz.FuzzTarget;
import java.net.ProtocolException;
import java.util.Arrays;
import java.util.List;

/** A conversation gets to its end if and only if no byte was changed on the way, and a sound box of nonsense is refused. */
class CurveHandshakeFuzzTest extends FuzzTarget {
    private static final byte[] SERVER_SECRET = Frames.bytes("s".repeat(Box.KEY_BYTES));
    private static final byte[] SERVER_KEY = Curve.publicKey(SERVER_SECRET);
    private static final byte[] CLIENT_SECRET = Frames.bytes("c".repeat(Box.KEY_BYTES));
    private static final byte[] CLIENT_KEY = Curve.publicKey(CLIENT_SECRET);
    private static final byte[] METADATA = Zmtp.metadata("DEALER", "agent");
    private static final int SHORT_HEADER_BYTES = 2;

    private Choices choices;
    private boolean changed;

    @Override
    protected List<byte[]> seeds() {
        return Choices.seeds(40, 300);
    }

    @Override
    protected int quickRuns() {
        return 200;
    }

    @Override
    protected boolean check(byte[] input) throws ProtocolException {
        initiateWith(input);
        choices = new Choices(input);
        changed = false;
        try {
            converse();
        } catch (ProtocolException refusal) {
            assertThat(changed).as("a reason for: " + refusal).isTrue();
            return false;
        }
        assertThat(changed).as("a change went unnoticed").isFalse();
        return true;
    }

    private void converse() throws ProtocolException {
        KeyPair keys = new KeyPair(KeyPair.encode(CLIENT_KEY), KeyPair.encode(CLIENT_SECRET));
        CurveClient client = new CurveClient(KeyPair.encode(SERVER_KEY), keys);
        CurveServer server = new CurveServer(SERVER_SECRET);
        byte[] welcome = server.welcome(carry(client.hello()));
        server.authenticate(carry(client.initiate(carry(welcome), METADATA)));
        client.ready(carry(server.ready(METADATA)));
        ByteBuf frame = Unpooled.buffer();
        client.framing().write(frame, 0, Frames.VIP1);
        byte[] message = carry(ByteBufUtil.getBytes(frame.skipBytes(SHORT_HEADER_BYTES)));
        server.framing()
                .read(
                        Unpooled.wrappedBuffer(message),
                        0,
                        message.length,
                        (flags, data) -> assertThat(data).isEqualTo(Frames.VIP1));
    }

    /** Now and then cuts, lengthens or alters the bytes. */
    private byte[] carry(byte[] sent) {
        if (!choices.oneIn(4)) {
            return sent;
        }
        byte[] arrived = Arrays.copyOf(sent, choices.oneIn(2) ? choices.below(2 * sent.length) : sent.length);
        while (arrived.length > 0 && choices.oneIn(2)) {
            arrived[choices.below(arrived.length)] ^= (byte) choices.below(256);
        }
        changed |= !Arrays.equals(arrived, sent);
        return arrived;
    }

    /** Anybody who knows the router's public key can get this far. */
    private static void initiateWith(byte[] text) throws ProtocolException {
        CurveServer server = new CurveServer(SERVER_SECRET);
        byte[] helloKey = Box.sharedKey(CLIENT_SECRET, SERVER_KEY);
        byte[] hello = concatenate(Curve.HELLO_START, CLIENT_KEY, Curve.HELLO.seal(helloKey, 1, Curve.HELLO_TEXT));
        byte[] box = Zmtp.expect("WELCOME", server.welcome(Zmtp.command("HELLO", hello)));
        byte[] welcome = Curve.WELCOME.open(helloKey, box, 0, box.length);
        byte[] sessionKey = Box.sharedKey(CLIENT_SECRET, Arrays.copyOf(welcome, Box.KEY_BYTES));
        byte[] cookie = Arrays.copyOfRange(welcome, Box.KEY_BYTES, welcome.length);
        byte[] initiate = Zmtp.command("INITIATE", concatenate(cookie, Curve.INITIATE.seal(sessionKey, 2, text)));
        assertThatThrownBy(() -> server.authenticate(initiate)).isInstanceOf(ProtocolException.class);
    }
}
