package io.turnout.broker;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A salted password hash in RabbitMQ's form: four bytes of salt, then the digest of salt and password. */
public final class PasswordHash {
    private static final int SALT_BYTES = 4;

    /** No password has this hash, and finding that out takes as long as for any other. */
    static final PasswordHash UNMATCHABLE =
            new PasswordHash(Algorithm.SHA256, new byte[SALT_BYTES + Algorithm.SHA256.digestBytes]);

    /** The digests that RabbitMQ offers. New hashes use {@link #SHA256}. */
    public enum Algorithm {
        SHA256("SHA-256", 32),
        SHA512("SHA-512", 64),
        MD5("MD5", 16);

        private final String digestName;
        private final int digestBytes;

        Algorithm(String digestName, int digestBytes) {
            this.digestName = digestName;
            this.digestBytes = digestBytes;
        }

        /**
         * Returns the algorithm whose {@link #rabbitName} this is.
         *
         * @throws IllegalArgumentException if there is none
         */
        public static Algorithm named(String rabbitName) {
            List<String> names = Stream.of(values()).map(Algorithm::rabbitName).toList();
            if (!names.contains(rabbitName)) {
                throw new IllegalArgumentException("the hashing algorithm '" + rabbitName + "' is none of " + names);
            }
            return values()[names.indexOf(rabbitName)];
        }

        /** Returns the name in RabbitMQ's definitions, such as {@code rabbit_password_hashing_sha256}. */
        public String rabbitName() {
            return "rabbit_password_hashing_" + name().toLowerCase(Locale.ROOT);
        }
    }

    private final Algorithm algorithm;
    private final byte[] saltAndDigest;

    private PasswordHash(Algorithm algorithm, byte[] saltAndDigest) {
        this.algorithm = algorithm;
        this.saltAndDigest = saltAndDigest;
    }

    /** Hashes a password with a new salt. */
    public static PasswordHash of(String password) {
        byte[] salt = new byte[SALT_BYTES];
        new SecureRandom().nextBytes(salt);
        return new PasswordHash(Algorithm.SHA256, hash(Algorithm.SHA256, salt, password));
    }

    /**
     * Reads what {@link #encoded} or RabbitMQ wrote. The length tells the algorithm.
     *
     * @throws IllegalArgumentException if the text is not such a hash; the message does not quote it
     */
    public static PasswordHash parse(String base64) {
        byte[] bytes;
        try {
            bytes = Base64.getDecoder().decode(base64.strip());
        } catch (IllegalArgumentException quotesTheText) {
            throw new IllegalArgumentException("the password hash is not base 64");
        }
        for (Algorithm algorithm : Algorithm.values()) {
            if (bytes.length == SALT_BYTES + algorithm.digestBytes) {
                return new PasswordHash(algorithm, bytes);
            }
        }
        throw new IllegalArgumentException(
                "a salted password hash has 36 bytes (SHA-256), 68 (SHA-512) or 20 (MD5), not " + bytes.length);
    }

    /** As {@link #parse(String)}, but refuses a hash of any other algorithm. */
    public static PasswordHash parse(String base64, Algorithm algorithm) {
        PasswordHash hash = parse(base64);
        if (hash.algorithm != algorithm) {
            throw new IllegalArgumentException("the password hash has the length of " + hash.algorithm.digestName
                    + ", but its algorithm is given as " + algorithm.digestName);
        }
        return hash;
    }

    public Algorithm algorithm() {
        return algorithm;
    }

    public boolean matches(String password) {
        return MessageDigest.isEqual(saltAndDigest, hash(algorithm, saltAndDigest, password));
    }

    /** Returns the hash in base 64. */
    public String encoded() {
        return Base64.getEncoder().encodeToString(saltAndDigest);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PasswordHash hash && MessageDigest.isEqual(saltAndDigest, hash.saltAndDigest);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(Arrays.copyOf(saltAndDigest, SALT_BYTES));
    }

    @Override
    public String toString() {
        return "a salted " + algorithm.digestName + " hash";
    }

    private static byte[] hash(Algorithm algorithm, byte[] salt, String password) {
        try {
            MessageDigest digest = MessageDigest.getInstance(algorithm.digestName);
            digest.update(salt, 0, SALT_BYTES);
            byte[] result = Arrays.copyOf(salt, SALT_BYTES + algorithm.digestBytes);
            System.arraycopy(digest.digest(password.getBytes(UTF_8)), 0, result, SALT_BYTES, algorithm.digestBytes);
            return result;
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("this Java platform lacks " + algorithm.digestName, e);
        }
    }
}
