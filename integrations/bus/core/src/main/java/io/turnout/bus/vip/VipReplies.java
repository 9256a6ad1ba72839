package io.turnout.bus.vip;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.turnout.bus.internal.Vip;
import java.util.ArrayList;
import java.util.List;

/** VIP's standard replies, for the authors of routers. Applications use an {@link Agent}. */
public final class VipReplies {
    private VipReplies() {}

    public static VipMessage welcome(VipMessage hello, String ownIdentity) {
        return hello.answer("welcome", "1.0", ownIdentity, hello.peer().isEmpty() ? Vip.ROUTER : hello.peer());
    }

    public static VipMessage pong(VipMessage ping) {
        List<JsonNode> args = new ArrayList<>(List.of(TextNode.valueOf("pong")));
        ping.args().stream().skip(1).forEach(args::add);
        return new VipMessage(ping.peer(), ping.id(), Vip.PING, args);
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
        return VipMessage.of(failed.peer(), failed.id(), Vip.ERROR, number, text, recipient, failed.subsystem());
    }
}
