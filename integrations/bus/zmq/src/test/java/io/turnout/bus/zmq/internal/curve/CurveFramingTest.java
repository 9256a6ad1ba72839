package io.turnout.bus.zmq.internal.curve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.neilalexander.jnacl.crypto.curve25519xsalsa20poly1305;
import io.netty.buffer.Unpooled;
import io.turnout.bus.zmq.internal.zmtp.Frames;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The router's reading of frames that another NaCl has boxed. */
class CurveFramingTest {
    private final byte[] key = Frames.bytes("k".repeat(Box.KEY_BYTES));
    private final CurveFraming framing = new CurveFraming(key, true, 1, 2);
    private final List<String> frames = new ArrayList<>();

    @Test
    void everyLengthAroundTheCiphersBlocksIsRead() throws ProtocolException {
        for (int length = 0; length < 200; length++) {
            read(message(3 + length, "x".repeat(length)));
            assertThat(frames).last().isEqualTo("x".repeat(length));
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {2, 3, 5})
    void aFrameThatIsNotTheNextIsRefused(long nonce) throws ProtocolException {
        read(message(3, "the first"));

        assertThatThrownBy(() -> read(message(nonce, "text"))).hasMessageContaining("repeated, missing");
    }

    @Test
    void aChangeToAnyByteIsRefused() {
        for (int at = 0; at < message(3, "text").length; at++) {
            byte[] damaged = message(3, "text");
            damaged[at] ^= 0x40;
            assertThatThrownBy(() -> new CurveFraming(key, true, 1, 2)
                            .read(Unpooled.wrappedBuffer(damaged), 0, damaged.length, (flags, data) -> {}))
                    .isInstanceOf(ProtocolException.class);
        }
    }

    private void read(byte[] message) throws ProtocolException {
        framing.read(
                Unpooled.wrappedBuffer(message), 0, message.length, (flags, data) -> frames.add(Frames.text(data)));
    }

    private byte[] message(long number, String text) {
        byte[] nonce = ByteBuffer.allocate(24)
                .put(Frames.bytes("CurveZMQMESSAGEC"))
                .putLong(number)
                .array();
        byte[] padded = Frames.bytes("\0".repeat(32 + 1) + text); // NaCl's padding, and the flags
        byte[] box = new byte[padded.length];
        curve25519xsalsa20poly1305.crypto_box_afternm(box, padded, padded.length, nonce, key);
        return ByteBuffer.allocate(box.length)
                .put(Frames.bytes("\7MESSAGE"))
                .putLong(number)
                .put(box, 16, box.length - 16)
                .array();
    }
}
