package io.turnout.bus.zmq.internal.curve;

import static java.util.Arrays.copyOfRange;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.bouncycastle.util.Arrays.concatenate;

import io.turnout.bus.zmq.internal.zmtp.Frames;
import io.turnout.bus.zmq.internal.zmtp.Zmtp;
import java.net.ProtocolException;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

/** What each side of the handshake refuses. The interop tests show that libzmq takes what they send. */
class CurveHandshakeTest {
    private static final byte[] METADATA = Zmtp.metadata("DEALER", "alice");

    private final byte[] serverSecret = secret('s');
    private final byte[] serverKey = Curve.publicKey(serverSecret);
    private final byte[] aliceSecret = secret('a');
    private final KeyPair alice =
            new KeyPair(KeyPair.encode(Curve.publicKey(aliceSecret)), KeyPair.encode(aliceSecret));
    private final CurveClient client = new CurveClient(KeyPair.encode(serverKey), alice);
    private final CurveServer server = new CurveServer(serverSecret);

    private interface Reader {
        void read(byte[] command) throws ProtocolException;
    }

    @Test
    void everyByteOfEveryCommandIsChecked() throws ProtocolException {
        byte[] hello = client.hello();
        refusesAnyDamage(hello, damaged -> new CurveServer(serverSecret).welcome(damaged));
        byte[] welcome = server.welcome(hello);
        refusesAnyDamage(welcome, damaged -> client.initiate(damaged, METADATA));
        byte[] initiate = client.initiate(welcome, METADATA);
        refusesAnyDamage(initiate, server::authenticate);
        assertThat(server.authenticate(initiate)).isEqualTo(METADATA);
        assertThat(server.clientKey()).isEqualTo(alice.publicKey());
        byte[] ready = server.ready(METADATA);
        refusesAnyDamage(ready, client::ready);
        assertThat(client.ready(ready)).isEqualTo(METADATA);
    }

    @Test
    void aRecordedHandshakeDoesNotWorkAgain() throws ProtocolException {
        byte[] hello = client.hello();
        byte[] initiate = client.initiate(server.welcome(hello), METADATA);
        CurveServer later = new CurveServer(serverSecret);
        later.welcome(hello);

        assertThatThrownBy(() -> later.authenticate(initiate)).hasMessageContaining("does not answer the WELCOME");
    }

    @Test
    void theInitiateMustCountOnAndVouchForThisConnection() throws ProtocolException {
        byte[] transientKey = Curve.publicKey(secret('t'));
        byte[] other = Curve.publicKey(secret('o'));

        assertThatThrownBy(() -> shakeHands(1, transientKey, serverKey)).hasMessageContaining("repeats a nonce");
        assertThatThrownBy(() -> shakeHands(2, other, serverKey)).hasMessageContaining("another connection");
        assertThatThrownBy(() -> shakeHands(2, transientKey, other)).hasMessageContaining("another connection");
        assertThat(shakeHands(2, transientKey, serverKey)).isEqualTo(METADATA);
    }

    @Test
    void aKeyThatFixesTheSharedSecretIsRefused() {
        assertThatThrownBy(() -> Box.sharedKey(serverSecret, new byte[Box.KEY_BYTES]))
                .hasMessageContaining("anybody can use");
    }

    /** Plays a client whose transient secret is {@code t}. */
    private byte[] shakeHands(long initiateNonce, byte[] vouchedClient, byte[] vouchedServer) throws ProtocolException {
        CurveServer fresh = new CurveServer(serverSecret);
        byte[] helloKey = Box.sharedKey(secret('t'), serverKey);
        byte[] hello = concatenate(
                Curve.HELLO_START, Curve.publicKey(secret('t')), Curve.HELLO.seal(helloKey, 1, Curve.HELLO_TEXT));
        byte[] welcome = Zmtp.expect("WELCOME", fresh.welcome(Zmtp.command("HELLO", hello)));
        byte[] text = Curve.WELCOME.open(helloKey, welcome, 0, welcome.length);
        byte[] serverTransient = copyOfRange(text, 0, Box.KEY_BYTES);
        byte[] vouch = Curve.VOUCH.seal(
                Box.sharedKey(aliceSecret, serverTransient), concatenate(vouchedClient, vouchedServer));
        byte[] box = Curve.INITIATE.seal(
                Box.sharedKey(secret('t'), serverTransient),
                initiateNonce,
                concatenate(Curve.publicKey(aliceSecret), vouch, METADATA));
        return fresh.authenticate(
                Zmtp.command("INITIATE", concatenate(copyOfRange(text, Box.KEY_BYTES, text.length), box)));
    }

    private static void refusesAnyDamage(byte[] command, Reader reader) {
        for (int at = 0; at < command.length; at++) {
            byte[] changed = command.clone();
            changed[at] ^= 1;
            byte[] cut = Arrays.copyOf(command, at);
            assertThatThrownBy(() -> reader.read(changed)).isInstanceOf(ProtocolException.class);
            assertThatThrownBy(() -> reader.read(cut)).isInstanceOf(ProtocolException.class);
        }
    }

    private static byte[] secret(char letter) {
        return Frames.bytes(String.valueOf(letter).repeat(Box.KEY_BYTES));
    }
}
