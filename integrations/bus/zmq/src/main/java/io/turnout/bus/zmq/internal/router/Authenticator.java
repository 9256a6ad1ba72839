package io.turnout.bus.zmq.internal.router;

import io.turnout.bus.BusException;
import io.turnout.bus.spi.Json;
import io.turnout.bus.zmq.internal.curve.KeyPair;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Predicate;

/** The router's keys, and whom it lets in. It reads {@code auth.json} at each handshake, so edits take effect at once. */
final class Authenticator {
    final KeyPair keys;
    final Path file;

    /** Checks the files, and makes the router's keys if it has none. */
    Authenticator(Path home) {
        file = AuthFile.in(home);
        AuthFile.read(file);
        Path topics = home.resolve("protected_topics.json");
        if (Files.exists(topics) && !Json.read(topics).path("write-protect").isEmpty()) {
            throw new BusException("this router does not enforce the protected topics of " + topics);
        }
        keys = KeyPair.readOrCreate(KeyPair.routerFile(home));
    }

    /**
     * Returns which identities a client may use, or nothing if it may not connect.
     *
     * @throws BusException if the file cannot be read
     */
    Optional<Predicate<String>> identitiesOf(String key, String address) {
        return AuthFile.read(file).identitiesOf(key, address);
    }
}
