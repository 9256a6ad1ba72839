package io.turnout.bus.zmq;

import static java.util.Arrays.copyOfRange;
import static org.bouncycastle.util.Arrays.concatenate;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.SecureRandom;
import org.bouncycastle.math.ec.rfc7748.X25519;
import org.bouncycastle.util.Pack;

/** The server's side of one CurveZMQ handshake, as ZeroMQ's RFC 26 lays it out. One thread uses it. */
final class CurveHandshake {
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final int KEY = Box.KEY_BYTES;
    private static final int SEAL = Box.NONCE_BYTES + Box.TAG_BYTES;
    private static final int COOKIE_BYTES = 96;
    private static final int HELLO_BYTES = 200;
    private static final int HELLO_KEY_AT = 80;
    private static final int VOUCH_BYTES = 96;

    /** A client that has proved to own its key, and what it says of itself. */
    record Client(String key, ByteBuffer metadata) {}

    private final byte[] serverSecret;
    private final byte[] transientSecret = random(KEY);
    /** A client only returns it. Since this object keeps the state, the cookie need hold none. */
    private final byte[] cookie = random(COOKIE_BYTES);

    private byte[] clientTransient = {};
    private byte[] sessionKey = {};
    private long clientNonce;

    CurveHandshake(byte[] serverSecret) {
        this.serverSecret = serverSecret;
    }

    /** Reads a HELLO, and returns the WELCOME. */
    byte[] welcome(byte[] hello) throws ProtocolException {
        int version = Zmtp.expect("HELLO", hello);
        if (hello.length != HELLO_BYTES || hello[version] != 1 || hello[version + 1] != 0) {
            throw new ProtocolException("its HELLO is not that of CurveZMQ 1.0");
        }
        clientTransient = copyOfRange(hello, HELLO_KEY_AT, HELLO_KEY_AT + KEY);
        byte[] key = Box.sharedKey(serverSecret, clientTransient);
        new Box(key, Frames.bytes("CurveZMQHELLO---")).open(hello, HELLO_KEY_AT + KEY, HELLO_BYTES);
        sessionKey = Box.sharedKey(transientSecret, clientTransient);

        byte[] welcome = concatenate(
                new byte[][] {random(2 * Box.NONCE_BYTES), new byte[Box.TAG_BYTES], publicKey(transientSecret), cookie
                });
        longNonceBox(key, "WELCOME-", welcome, 0).seal(welcome, Box.NONCE_BYTES, welcome.length);
        return Zmtp.command("WELCOME", welcome);
    }

    /** Reads an INITIATE. */
    Client authenticate(byte[] initiate) throws ProtocolException {
        int cookieAt = Zmtp.expect("INITIATE", initiate);
        int nonceAt = cookieAt + COOKIE_BYTES;
        if (initiate.length < nonceAt + SEAL + KEY + VOUCH_BYTES
                || !MessageDigest.isEqual(cookie, copyOfRange(initiate, cookieAt, nonceAt))) {
            throw new ProtocolException("its INITIATE does not answer the WELCOME");
        }
        clientNonce = Pack.bigEndianToLong(initiate, nonceAt);
        int keyAt = new Box(sessionKey, Frames.bytes("CurveZMQINITIATE")).open(initiate, nonceAt, initiate.length);
        int vouchAt = keyAt + KEY;
        int metadataAt = vouchAt + VOUCH_BYTES;

        byte[] clientKey = copyOfRange(initiate, keyAt, vouchAt);
        int vouched = longNonceBox(Box.sharedKey(transientSecret, clientKey), "VOUCH---", initiate, vouchAt)
                .open(initiate, vouchAt + Box.NONCE_BYTES, metadataAt);
        if (!MessageDigest.isEqual(
                concatenate(clientTransient, publicKey(serverSecret)), copyOfRange(initiate, vouched, metadataAt))) {
            throw new ProtocolException("its key vouches for another connection");
        }
        return new Client(
                KeyPair.encode(clientKey), ByteBuffer.wrap(initiate, metadataAt, initiate.length - metadataAt));
    }

    /** Returns the READY. */
    byte[] ready(byte[] metadata) {
        byte[] ready = concatenate(new byte[SEAL], metadata);
        Pack.longToBigEndian(1, ready, 0);
        new Box(sessionKey, Frames.bytes("CurveZMQREADY---")).seal(ready, 0, ready.length);
        return Zmtp.command("READY", ready);
    }

    /** Returns the framing of all that follows the READY. */
    Framing framing() {
        return new CurveFraming(sessionKey, 1, clientNonce);
    }

    /** Returns the box of a nonce that is 8 letters and then the 16 bytes at an offset. */
    private static Box longNonceBox(byte[] key, String letters, byte[] bytes, int offset) {
        return new Box(key, concatenate(Frames.bytes(letters), copyOfRange(bytes, offset, offset + Box.NONCE_BYTES)));
    }

    private static byte[] publicKey(byte[] secret) {
        byte[] key = new byte[KEY];
        X25519.generatePublicKey(secret, 0, key, 0);
        return key;
    }

    private static byte[] random(int length) {
        byte[] bytes = new byte[length];
        RANDOM.nextBytes(bytes);
        return bytes;
    }
}
