package io.turnout.bus.zmq.internal.curve;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.turnout.bus.BusException;
import io.turnout.bus.internal.TextFiles;
import io.turnout.bus.spi.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.regex.Pattern;

/** A CURVE key pair, each key in VOLTTRON's spelling: 43 characters of URL-safe base64. */
public record KeyPair(String publicKey, String secretKey) {
    private static final Pattern KEY = Pattern.compile("[A-Za-z0-9_-]{43}");

    public static Path routerFile(Path home) {
        return home.resolve("keystore");
    }

    public static Path agentFile(Path home, String identity) {
        return home.resolve("keystores").resolve(identity).resolve("keystore.json");
    }

    public static KeyPair read(Path file) {
        JsonNode keys;
        try {
            keys = Json.read(TextFiles.read(file));
        } catch (IllegalArgumentException e) { // the parser's message could quote the secret
            throw new BusException(file + " is not JSON");
        }
        KeyPair pair =
                new KeyPair(keys.path("public").asText(), keys.path("secret").asText());
        if (!isKey(pair.publicKey) || !isKey(pair.secretKey)) {
            throw new BusException(file + " must hold a 'public' and a 'secret' key of 43 characters each");
        }
        if (!Arrays.equals(decode(pair.publicKey), Curve.publicKey(decode(pair.secretKey)))) {
            throw new BusException(file + " holds a public key that does not belong to its secret one");
        }
        return pair;
    }

    public static KeyPair readOrCreate(Path file) {
        if (!Files.exists(file)) {
            byte[] secret = Curve.random(Box.KEY_BYTES);
            ObjectNode keys =
                    Json.object().put("public", encode(Curve.publicKey(secret))).put("secret", encode(secret));
            TextFiles.write(file, keys.toPrettyString());
        }
        return read(file);
    }

    public static boolean isKey(String text) {
        return KEY.matcher(text).matches();
    }

    static String encode(byte[] key) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(key);
    }

    public static byte[] decode(String key) {
        return Base64.getUrlDecoder().decode(key);
    }

    /** Returns an address at which this pair's owner reaches a router. */
    public String inAddress(String endpoint, KeyPair router) {
        return endpoint + "?serverkey=" + router.publicKey + "&publickey=" + publicKey + "&secretkey=" + secretKey;
    }

    @Override
    public String toString() {
        return publicKey;
    }
}
