package io.turnout.bus.zmq.internal.curve;

import static io.turnout.bus.zmq.internal.curve.Box.KEY_BYTES;
import static java.util.Arrays.copyOfRange;
import static org.bouncycastle.util.Arrays.concatenate;

import io.turnout.bus.zmq.internal.zmtp.Framing;
import io.turnout.bus.zmq.internal.zmtp.Zmtp;
import java.net.ProtocolException;
import org.bouncycastle.util.Pack;

/** An agent's side of one CurveZMQ handshake. One thread uses it. */
public final class CurveClient {
    private static final long HELLO_NONCE = 1;
    private static final long INITIATE_NONCE = 2;

    private final byte[] serverKey;
    private final KeyPair keys;
    private final byte[] transientSecret = Curve.random(KEY_BYTES);
    private final byte[] transientKey = Curve.publicKey(transientSecret);
    private byte[] helloKey = {};
    private byte[] sessionKey = {};
    private long serverNonce;

    public CurveClient(String serverKey, KeyPair keys) {
        this.serverKey = KeyPair.decode(serverKey);
        this.keys = keys;
    }

    /** Returns the HELLO. */
    public byte[] hello() throws ProtocolException {
        helloKey = Box.sharedKey(transientSecret, serverKey);
        byte[] signature = Curve.HELLO.seal(helloKey, HELLO_NONCE, Curve.HELLO_TEXT);
        return Zmtp.command("HELLO", concatenate(Curve.HELLO_START, transientKey, signature));
    }

    /** Reads a WELCOME, which only the owner of the server's key can have made, and returns the INITIATE. */
    public byte[] initiate(byte[] command, byte[] metadata) throws ProtocolException {
        byte[] welcome = Zmtp.expect("WELCOME", command);
        byte[] text = Curve.WELCOME.open(helloKey, welcome, 0, welcome.length);
        if (text.length != KEY_BYTES + Curve.COOKIE_BYTES) {
            throw new ProtocolException("its WELCOME is not that of CurveZMQ 1.0");
        }
        byte[] serverTransient = copyOfRange(text, 0, KEY_BYTES);
        sessionKey = Box.sharedKey(transientSecret, serverTransient);
        byte[] vouch = Curve.VOUCH.seal(
                Box.sharedKey(KeyPair.decode(keys.secretKey()), serverTransient), concatenate(transientKey, serverKey));
        byte[] box = Curve.INITIATE.seal(
                sessionKey, INITIATE_NONCE, concatenate(KeyPair.decode(keys.publicKey()), vouch, metadata));
        return Zmtp.command("INITIATE", concatenate(copyOfRange(text, KEY_BYTES, text.length), box));
    }

    /** Reads a READY, and returns its metadata. */
    public byte[] ready(byte[] command) throws ProtocolException {
        byte[] ready = Zmtp.expect("READY", command);
        byte[] metadata = Curve.READY.open(sessionKey, ready, 0, ready.length);
        serverNonce = Pack.bigEndianToLong(ready, 0);
        return metadata;
    }

    /** Returns the framing of all that follows the READY. */
    public Framing framing() {
        return new CurveFraming(sessionKey, false, INITIATE_NONCE, serverNonce);
    }
}
