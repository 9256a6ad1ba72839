package io.turnout.bus.zmq.internal.curve;

import static java.util.Arrays.copyOfRange;
import static org.bouncycastle.util.Arrays.concatenate;

import io.turnout.bus.zmq.internal.zmtp.Frames;
import java.net.ProtocolException;
import java.security.SecureRandom;
import org.bouncycastle.math.ec.rfc7748.X25519;
import org.bouncycastle.util.Pack;

/** What both sides of a CurveZMQ handshake (ZeroMQ's RFC 26) need: keys, and its five boxes. */
enum Curve {
    HELLO("CurveZMQHELLO---"),
    WELCOME("WELCOME-"),
    VOUCH("VOUCH---"),
    INITIATE("CurveZMQINITIATE"),
    READY("CurveZMQREADY---");

    static final int COOKIE_BYTES = 96;
    /** Version 1.0, and the zeros that make a HELLO longer than its answer. */
    static final byte[] HELLO_START = concatenate(new byte[] {1, 0}, new byte[72]);

    static final byte[] HELLO_TEXT = new byte[64];

    private static final SecureRandom RANDOM = new SecureRandom();
    private static final int WHOLE_NONCE_BYTES = 24;

    /** The start of the nonce, which is not sent. */
    private final String prefix;

    Curve(String prefix) {
        this.prefix = prefix;
    }

    /** Returns a long nonce, which is random, and then the box. */
    byte[] seal(byte[] key, byte[] text) {
        return seal(key, random(2 * Box.NONCE_BYTES), text);
    }

    /** Returns a short nonce, which is a count, and then the box. */
    byte[] seal(byte[] key, long nonce, byte[] text) {
        return seal(key, Pack.longToBigEndian(nonce), text);
    }

    /** Returns the text of the nonce and box that stand in this range. */
    byte[] open(byte[] key, byte[] bytes, int start, int end) throws ProtocolException {
        if (end > bytes.length || end - start < overhead()) {
            throw new ProtocolException("its " + this + " is cut short");
        }
        byte[] whole = concatenate(Frames.bytes(prefix), copyOfRange(bytes, start, end));
        int text = boxFor(key, whole).open(whole, WHOLE_NONCE_BYTES - Box.NONCE_BYTES, whole.length);
        return copyOfRange(whole, text, whole.length);
    }

    /** Returns how many bytes sealing adds to a text. */
    int overhead() {
        return WHOLE_NONCE_BYTES - prefix.length() + Box.TAG_BYTES;
    }

    static byte[] publicKey(byte[] secret) {
        byte[] key = new byte[Box.KEY_BYTES];
        X25519.generatePublicKey(secret, 0, key, 0);
        return key;
    }

    static byte[] random(int length) {
        byte[] bytes = new byte[length];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    private byte[] seal(byte[] key, byte[] nonce, byte[] text) {
        byte[] whole = concatenate(Frames.bytes(prefix), nonce, new byte[Box.TAG_BYTES], text);
        boxFor(key, whole).seal(whole, WHOLE_NONCE_BYTES - Box.NONCE_BYTES, whole.length);
        return copyOfRange(whole, prefix.length(), whole.length);
    }

    private static Box boxFor(byte[] key, byte[] nonce) {
        return new Box(key, copyOfRange(nonce, 0, WHOLE_NONCE_BYTES - Box.NONCE_BYTES));
    }
}
