package io.turnout.bus.zmq.internal.curve;

import com.neilalexander.jnacl.crypto.hsalsa20;
import com.neilalexander.jnacl.crypto.xsalsa20;
import java.net.ProtocolException;
import org.bouncycastle.crypto.engines.Salsa20Engine;
import org.bouncycastle.crypto.macs.Poly1305;
import org.bouncycastle.crypto.params.KeyParameter;
import org.bouncycastle.crypto.params.ParametersWithIV;
import org.bouncycastle.math.ec.rfc7748.X25519;
import org.bouncycastle.util.Arrays;

/**
 * NaCl's box, XSalsa20 and Poly1305, for nonces that share their first 16 bytes. Those decide the cipher's key, which is
 * thus derived once and not for each frame. A box is its tag and then its text. One thread at a time uses it.
 */
final class Box {
    static final int KEY_BYTES = 32;
    static final int TAG_BYTES = 16;
    static final int NONCE_BYTES = 8;

    private static final byte[] ZEROS = new byte[KEY_BYTES];

    private final Salsa20Engine cipher = new Salsa20Engine();
    private final Poly1305 mac = new Poly1305();
    private final byte[] macKey = new byte[KEY_BYTES];
    private final byte[] tag = new byte[TAG_BYTES];

    Box(byte[] sharedKey, byte[] noncePrefix) {
        cipher.init(
                true, new ParametersWithIV(new KeyParameter(derive(sharedKey, noncePrefix)), new byte[NONCE_BYTES]));
    }

    /** Returns the key that the owners of two key pairs share. */
    static byte[] sharedKey(byte[] ourSecret, byte[] theirPublic) throws ProtocolException {
        byte[] point = new byte[KEY_BYTES];
        if (!X25519.calculateAgreement(ourSecret, 0, theirPublic, 0, point, 0)) {
            throw new ProtocolException("its key is one that anybody can use");
        }
        return derive(point, new byte[16]);
    }

    /** Encrypts in place. The bytes from {@code start} to {@code end} are the nonce's rest, room for the tag, and text. */
    void seal(byte[] bytes, int start, int end) {
        int text = begin(bytes, start);
        cipher.processBytes(bytes, text, end - text, bytes, text);
        mac.update(bytes, text, end - text);
        mac.doFinal(bytes, start + NONCE_BYTES);
    }

    /** Undoes {@link #seal}, and returns where the text starts. */
    int open(byte[] bytes, int start, int end) throws ProtocolException {
        int text = begin(bytes, start);
        mac.update(bytes, text, end - text);
        mac.doFinal(tag, 0);
        if (!Arrays.constantTimeAreEqual(TAG_BYTES, tag, 0, bytes, start + NONCE_BYTES)) {
            throw new ProtocolException("a frame is damaged, or was encrypted for another key");
        }
        cipher.processBytes(bytes, text, end - text, bytes, text);
        return text;
    }

    private int begin(byte[] bytes, int start) {
        cipher.init(true, new ParametersWithIV(null, bytes, start, NONCE_BYTES)); // null keeps the key
        cipher.processBytes(ZEROS, 0, KEY_BYTES, macKey, 0);
        mac.init(new KeyParameter(macKey));
        return start + NONCE_BYTES + TAG_BYTES;
    }

    private static byte[] derive(byte[] key, byte[] input) {
        byte[] derived = new byte[KEY_BYTES];
        hsalsa20.crypto_core(derived, input, key, xsalsa20.sigma);
        return derived;
    }
}
