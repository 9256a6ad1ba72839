package io.turnout.integrations.gridappsd.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.util.Base64;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.SecretKey;
import javax.crypto.spec.GCMParameterSpec;
import org.jspecify.annotations.Nullable;

/**
 * A token is its expiry and its user's credentials, sealed with AES-GCM. So the server keeps nothing for each token,
 * and a new password or a removed user ends every token at once.
 */
final class Tokens {
    /** As long as the platform's own tokens last. */
    static final Duration LIFETIME = Duration.ofDays(5);

    private static final int NONCE_BYTES = 12;
    private static final int TAG_BYTES = 16;

    /** Hides the password's length, and makes a token longer than the 250 characters by which the platform knows one. */
    private static final int PADDED_BYTES = 192;

    private final SecureRandom random = new SecureRandom();
    private final SecretKey key;
    private final Clock clock;

    Tokens(SecretKey key, Clock clock) {
        this.key = key;
        this.clock = clock;
    }

    String seal(Credentials credentials) {
        byte[] user = credentials.user().getBytes(UTF_8);
        byte[] password = credentials.password().getBytes(UTF_8);
        int size = Long.BYTES + 2 * Integer.BYTES + user.length + password.length;
        ByteBuffer plain = ByteBuffer.allocate((size / PADDED_BYTES + 1) * PADDED_BYTES)
                .putLong(clock.millis() + LIFETIME.toMillis())
                .putInt(user.length)
                .put(user)
                .putInt(password.length)
                .put(password);
        byte[] token = new byte[NONCE_BYTES + plain.capacity() + TAG_BYTES];
        random.nextBytes(token);
        try {
            cipher(Cipher.ENCRYPT_MODE, token).doFinal(plain.array(), 0, plain.capacity(), token, NONCE_BYTES);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every Java platform has AES-GCM", e);
        }
        return Base64.getUrlEncoder().withoutPadding().encodeToString(token);
    }

    /** Returns null unless the text is a token of this key that has not expired. */
    @Nullable
    Credentials open(String text) {
        if (text.length() < PADDED_BYTES) {
            return null;
        }
        try {
            byte[] token = Base64.getUrlDecoder().decode(text);
            ByteBuffer plain = ByteBuffer.wrap(
                    cipher(Cipher.DECRYPT_MODE, token).doFinal(token, NONCE_BYTES, token.length - NONCE_BYTES));
            return clock.millis() < plain.getLong() ? new Credentials(readText(plain), readText(plain)) : null;
        } catch (IllegalArgumentException | AEADBadTagException notOurs) {
            return null;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every Java platform has AES-GCM", e);
        }
    }

    private Cipher cipher(int mode, byte[] token) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(mode, key, new GCMParameterSpec(TAG_BYTES * Byte.SIZE, token, 0, NONCE_BYTES));
        return cipher;
    }

    private static String readText(ByteBuffer plain) {
        byte[] bytes = new byte[plain.getInt()];
        plain.get(bytes);
        return new String(bytes, UTF_8);
    }
}
