package io.turnout.integrations.gridappsd.server;

import io.turnout.engine.spi.PrivateFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;

/** The key that seals tokens. Its file holds the 32 bytes and nothing else. */
final class TokenKey {
    private static final int BYTES = 32;

    private TokenKey() {}

    static SecretKey generate() {
        byte[] bytes = new byte[BYTES];
        new SecureRandom().nextBytes(bytes);
        return new SecretKeySpec(bytes, "AES");
    }

    static SecretKey keptIn(Path file) {
        try {
            if (Files.notExists(file)) {
                PrivateFiles.write(file, generate().getEncoded());
            }
            if (Files.size(file) != BYTES) {
                throw new IOException("it must hold " + BYTES + " bytes; delete it to have a new key made");
            }
            return new SecretKeySpec(Files.readAllBytes(file), "AES");
        } catch (IOException e) {
            throw new UncheckedIOException("cannot use the token key " + file + ": " + e.getMessage(), e);
        }
    }
}
