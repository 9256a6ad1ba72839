package io.turnout.bus.zmq.internal.curve;

import static io.turnout.bus.zmq.internal.curve.Box.KEY_BYTES;
import static java.util.Arrays.copyOfRange;
import static org.bouncycastle.util.Arrays.concatenate;

import io.turnout.bus.zmq.internal.zmtp.Framing;
import io.turnout.bus.zmq.internal.zmtp.Zmtp;
import java.net.ProtocolException;
import java.security.MessageDigest;
import java.util.Arrays;
import org.bouncycastle.util.Pack;

/** The router's side of one CurveZMQ handshake. One thread uses it. */
public final class CurveServer {
    private static final int HELLO_BYTES = 200;
    private static final long READY_NONCE = 1;

    private final byte[] serverSecret;
    private final byte[] transientSecret = Curve.random(KEY_BYTES);
    /** The client only echoes the cookie. Since this object keeps the state, the cookie need hold none. */
    private final byte[] cookie = Curve.random(Curve.COOKIE_BYTES);

    private byte[] clientTransient = {};
    private byte[] clientKey = {};
    private byte[] sessionKey = {};
    private long clientNonce;

    public CurveServer(byte[] serverSecret) {
        this.serverSecret = serverSecret;
    }

    /** Reads a HELLO, and returns the WELCOME. */
    public byte[] welcome(byte[] command) throws ProtocolException {
        byte[] hello = Zmtp.expect("HELLO", command);
        int keyAt = Curve.HELLO_START.length;
        if (command.length != HELLO_BYTES || !Arrays.equals(Curve.HELLO_START, copyOfRange(hello, 0, keyAt))) {
            throw new ProtocolException("its HELLO is not that of CurveZMQ 1.0");
        }
        clientTransient = copyOfRange(hello, keyAt, keyAt + KEY_BYTES);
        byte[] key = Box.sharedKey(serverSecret, clientTransient);
        if (!Arrays.equals(Curve.HELLO_TEXT, Curve.HELLO.open(key, hello, keyAt + KEY_BYTES, hello.length))) {
            throw new ProtocolException("its HELLO is not that of CurveZMQ 1.0");
        }
        clientNonce = Pack.bigEndianToLong(hello, keyAt + KEY_BYTES);
        sessionKey = Box.sharedKey(transientSecret, clientTransient);
        return Zmtp.command("WELCOME", Curve.WELCOME.seal(key, concatenate(Curve.publicKey(transientSecret), cookie)));
    }

    /** Reads an INITIATE, in which the client proves to own its key, and returns its metadata. */
    public byte[] authenticate(byte[] command) throws ProtocolException {
        byte[] initiate = Zmtp.expect("INITIATE", command);
        if (!MessageDigest.isEqual(cookie, copyOfRange(initiate, 0, cookie.length))) {
            throw new ProtocolException("its INITIATE does not answer the WELCOME");
        }
        byte[] text = Curve.INITIATE.open(sessionKey, initiate, cookie.length, initiate.length);
        long nonce = Pack.bigEndianToLong(initiate, cookie.length);
        if (Long.compareUnsigned(nonce, clientNonce) <= 0) {
            throw new ProtocolException("its INITIATE repeats a nonce");
        }
        clientNonce = nonce;
        byte[] claimed = copyOfRange(text, 0, KEY_BYTES);
        byte[] due = concatenate(clientTransient, Curve.publicKey(serverSecret));
        int metadataAt = KEY_BYTES + Curve.VOUCH.overhead() + due.length;
        byte[] vouched = Curve.VOUCH.open(Box.sharedKey(transientSecret, claimed), text, KEY_BYTES, metadataAt);
        if (!MessageDigest.isEqual(due, vouched)) {
            throw new ProtocolException("its key vouches for another connection");
        }
        clientKey = claimed;
        return copyOfRange(text, metadataAt, text.length);
    }

    /** Returns the key of the client that has authenticated. */
    public String clientKey() {
        return KeyPair.encode(clientKey);
    }

    /** Returns the READY. */
    public byte[] ready(byte[] metadata) {
        return Zmtp.command("READY", Curve.READY.seal(sessionKey, READY_NONCE, metadata));
    }

    /** Returns the framing of all that follows the READY. */
    public Framing framing() {
        return new CurveFraming(sessionKey, true, READY_NONCE, clientNonce);
    }
}
