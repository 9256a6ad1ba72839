package io.turnout.broker;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;

/** A salted password hash in RabbitMQ's default form: four bytes of salt, then the SHA-256 of salt and password. */
public final class PasswordHash {
    private static final int SALT_BYTES = 4;
    private static final int DIGEST_BYTES = 32;

    private final byte[] saltAndDigest;

    private PasswordHash(byte[] saltAndDigest) {
        this.saltAndDigest = saltAndDigest;
    }

    /** Hashes a password with a new salt. */
    public static PasswordHash of(String password) {
        byte[] salt = new byte[SALT_BYTES];
        new SecureRandom().nextBytes(salt);
        return new PasswordHash(hash(salt, password));
    }

    /**
     * Reads what {@link #encoded} or RabbitMQ wrote.
     *
     * @throws IllegalArgumentException if the text is not such a hash
     */
    public static PasswordHash parse(String base64) {
        byte[] bytes = Base64.getDecoder().decode(base64);
        if (bytes.length != SALT_BYTES + DIGEST_BYTES) {
            throw new IllegalArgumentException("a salted SHA-256 password hash has 36 bytes, not " + bytes.length);
        }
        return new PasswordHash(bytes);
    }

    public boolean matches(String password) {
        return MessageDigest.isEqual(saltAndDigest, hash(saltAndDigest, password));
    }

    /** Returns the hash in base 64. */
    public String encoded() {
        return Base64.getEncoder().encodeToString(saltAndDigest);
    }

    private static byte[] hash(byte[] salt, String password) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            digest.update(salt, 0, SALT_BYTES);
            byte[] result = Arrays.copyOf(salt, SALT_BYTES + DIGEST_BYTES);
            System.arraycopy(digest.digest(password.getBytes(UTF_8)), 0, result, SALT_BYTES, DIGEST_BYTES);
            return result;
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every Java platform has SHA-256", e);
        }
    }
}
