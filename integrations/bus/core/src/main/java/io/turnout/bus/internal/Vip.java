package io.turnout.bus.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.turnout.bus.vip.VipException;
import io.turnout.bus.vip.VipMessage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** VIP's names and standard answers. */
public final class Vip {
    public static final String ROUTER = "router";
    public static final String HELLO = "hello";
    public static final String PING = "ping";
    public static final String PEERLIST = "peerlist";
    public static final String QUERY = "query";
    public static final String AGENT_STOP = "agentstop";
    public static final String ERROR = "error";
    public static final String RPC = "RPC";
    public static final String PUBSUB = "pubsub";
    public static final String PUBLISH = "publish";

    /** The subsystem that a link gives to a message whose arguments it cannot read. */
    public static final String MALFORMED = "malformed";

    /** How often an agent and a broker's router make sure of each other. */
    public static final Duration HEARTBEAT = Duration.ofSeconds(5);

    public static final String IDENTITY_RULE = "an identity is 1 to 128 letters, digits, dots, hyphens or underscores";

    private static final Pattern IDENTITY = Pattern.compile("(?!\\.+$)[A-Za-z0-9_.-]{1,128}");
    private static final Pattern INSTANCE = Pattern.compile("[A-Za-z0-9_-]{1,64}");

    private Vip() {}

    public static boolean isIdentity(String name) {
        return IDENTITY.matcher(name).matches();
    }

    public static String requireIdentity(String name) {
        if (!isIdentity(name)) {
            throw new IllegalArgumentException(IDENTITY_RULE + ", not '" + name + "'");
        }
        return name;
    }

    public static String requireInstance(String name) {
        if (!INSTANCE.matcher(name).matches()) {
            throw new IllegalArgumentException(
                    "an instance-name is 1 to 64 letters, digits, hyphens or underscores, not '" + name + "'");
        }
        return name;
    }

    public static VipMessage welcome(VipMessage hello, String ownIdentity) {
        return hello.answer("welcome", "1.0", ownIdentity, hello.peer().isEmpty() ? ROUTER : hello.peer());
    }

    public static VipMessage pong(VipMessage ping) {
        List<JsonNode> args = new ArrayList<>(List.of(TextNode.valueOf("pong")));
        ping.args().stream().skip(1).forEach(args::add);
        return new VipMessage(ping.peer(), ping.id(), PING, args);
    }

    /** Returns the error for a message's sender. */
    public static VipMessage error(VipMessage failed, int number, String recipient) {
        String text = switch (number) {
            case VipException.UNREACHABLE -> "No route to host";
            case VipException.PEER_FULL -> "Resource temporarily unavailable";
            case VipException.UNKNOWN_SUBSYSTEM -> "Protocol not supported";
            case VipException.FORBIDDEN -> "Permission denied";
            default -> "Invalid argument";
        };
        return error(failed, number, text, recipient);
    }

    public static VipMessage error(VipMessage failed, int number, String text, String recipient) {
        return VipMessage.of(failed.peer(), failed.id(), ERROR, number, text, recipient, failed.subsystem());
    }
}
