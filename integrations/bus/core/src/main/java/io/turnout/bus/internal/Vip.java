package io.turnout.bus.internal;

import java.time.Duration;
import java.util.regex.Pattern;

/** VIP's names, and the rules for identities. */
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
}
