package io.turnout.bus.zmq.internal.router;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.turnout.bus.BusException;
import io.turnout.bus.internal.TextFiles;
import io.turnout.bus.spi.Failures;
import io.turnout.bus.spi.Json;
import io.turnout.bus.zmq.internal.curve.KeyPair;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** VOLTTRON's {@code auth.json}: which keys may connect, and as whom. */
public final class AuthFile {
    private static final String DOMAIN = "vip";

    /** An entry. Its {@code identity}, or else its {@code user_id}, is the one identity that it grants. */
    private record Entry(
            Predicate<String> key, Predicate<String> address, String identity, Predicate<String> identities) {
        boolean matches(String clientKey, String clientAddress) {
            return key.test(clientKey) && address.test(clientAddress);
        }
    }

    private final List<Entry> allowed = new ArrayList<>();
    private final List<Entry> denied = new ArrayList<>();
    private final Set<String> namedIdentities = new HashSet<>();

    private AuthFile() {}

    public static Path in(Path home) {
        return home.resolve("auth.json");
    }

    /** Reads a file. One that is missing lets nobody in. */
    static AuthFile read(Path file) {
        AuthFile auth = new AuthFile();
        JsonNode document = document(file);
        for (String list : List.of("allow", "deny")) {
            int number = 0;
            for (JsonNode entry : document.path(list)) {
                number++;
                try {
                    auth.add(entry, list.equals("allow"));
                } catch (IllegalArgumentException e) {
                    throw Failures.of(file + ", entry " + number + " of '" + list + "'", e);
                }
            }
        }
        return auth;
    }

    /** Adds an entry for an agent, unless it has that one. */
    public static void allow(Path file, String identity, String publicKey) {
        ObjectNode document = document(file);
        ArrayNode entries = document.withArrayProperty("allow");
        if (entries.valueStream()
                .noneMatch(entry -> entry.path("credentials").asText().equals(publicKey))) {
            // First, since the first match wins and a later entry may match any key.
            entries.insertObject(0)
                    .put("mechanism", "CURVE")
                    .put("credentials", publicKey)
                    .put("user_id", identity)
                    .put("identity", identity)
                    .put("enabled", true);
            TextFiles.write(file, document.toPrettyString());
        }
    }

    /** Returns which identities a client may use, or nothing if it may not connect. */
    Optional<Predicate<String>> identitiesOf(String key, String address) {
        if (denied.stream().anyMatch(entry -> entry.matches(key, address))) {
            return Optional.empty();
        }
        return allowed.stream()
                .filter(entry -> entry.matches(key, address))
                .findFirst()
                .map(entry -> name -> name.equals(entry.identity())
                        || (entry.identities().test(name) && !namedIdentities.contains(name)));
    }

    private static ObjectNode document(Path file) {
        if (!Files.exists(file)) {
            ObjectNode empty = Json.object();
            empty.putArray("allow");
            empty.putArray("deny");
            empty.putObject("groups");
            empty.putObject("roles");
            empty.putObject("version").put("major", 1).put("minor", 4);
            return empty;
        }
        JsonNode document = Json.read(file);
        if (document instanceof ObjectNode object
                && document.path("allow").isArray()
                && (!document.has("deny") || document.path("deny").isArray())) {
            return object;
        }
        throw new BusException(file + " must be an object whose 'allow' and 'deny' are lists");
    }

    private void add(JsonNode entry, boolean allows) {
        JsonNode enabled = entry.path("enabled");
        if (!entry.isObject() || (!enabled.isMissingNode() && !enabled.isBoolean())) {
            throw new IllegalArgumentException("an entry is an object, whose 'enabled' is true or false");
        }
        String identity = entry.path("identity").asText(entry.path("user_id").asText(""));
        if (allows) {
            namedIdentities.add(identity);
        }
        if (!enabled.asBoolean(true) || !entry.path("mechanism").asText("CURVE").equals("CURVE")) {
            return;
        }
        if (entry.path("rpc_method_authorizations").valueStream().anyMatch(needs -> !needs.isEmpty())) {
            throw new IllegalArgumentException("this router does not enforce rpc_method_authorizations");
        }
        List<String> keys = texts(entry.path("credentials"));
        if (keys.isEmpty() || !keys.stream().allMatch(key -> KeyPair.isKey(key) || isRegex(key))) {
            throw new IllegalArgumentException("'credentials' must be a public key of 43 characters, or a /regex/");
        }
        if (matcher(texts(entry.path("domain"))).test(DOMAIN)) {
            Predicate<String> addresses = matcher(texts(entry.path("address")));
            (allows ? allowed : denied).add(new Entry(matcher(keys), addresses, identity, matcher(List.of(identity))));
        }
    }

    private static List<String> texts(JsonNode field) {
        List<JsonNode> values = field.isArray() ? field.valueStream().toList() : List.of(field);
        if (values.stream().anyMatch(JsonNode::isContainerNode)) { // it has no text, and no text matches anything
            throw new IllegalArgumentException(
                    "'credentials', 'address' and 'domain' are each a text or a list of texts");
        }
        return values.stream()
                .map(value -> value.asText(""))
                .filter(text -> !text.isEmpty())
                .toList();
    }

    /** Matches any of the values, or anything if there are none. */
    private static Predicate<String> matcher(List<String> values) {
        return values.stream()
                .map(value -> isRegex(value) ? value.substring(1, value.length() - 1) : Pattern.quote(value))
                .map(regex -> Pattern.compile(regex).asMatchPredicate())
                .reduce(Predicate::or)
                .orElse(text -> true);
    }

    private static boolean isRegex(String value) {
        return value.length() > 1 && value.startsWith("/") && value.endsWith("/");
    }
}
