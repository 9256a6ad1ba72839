package io.turnout.bus.vip;

import com.fasterxml.jackson.databind.JsonNode;
import io.turnout.bus.spi.Json;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A message between two agents, or an agent and its router, in the same form on every bus.
 *
 * @param peer the recipient of a message that is sent, and the sender of one received; empty for the router
 * @param id what an answer repeats
 * @param args ZeroMQ's frames have no types, so there each arrives as text
 */
public record VipMessage(String peer, String id, String subsystem, List<JsonNode> args) {
    /** Returns a message whose arguments are these values as JSON. */
    public static VipMessage of(String peer, String id, String subsystem, @Nullable Object... args) {
        List<JsonNode> nodes = new ArrayList<>(args.length);
        for (Object arg : args) {
            nodes.add(Json.tree(arg));
        }
        return new VipMessage(peer, id, subsystem, nodes);
    }

    /** Returns an answer to this message's sender. */
    public VipMessage answer(@Nullable Object... answerArgs) {
        return of(peer, id, subsystem, answerArgs);
    }

    /** Returns an argument as text, which is empty if there is none. */
    public String text(int index) {
        if (index >= args.size() || args.get(index).isNull()) {
            return "";
        }
        JsonNode arg = args.get(index);
        return arg.isContainerNode() ? Json.write(arg) : arg.asText();
    }

    /**
     * Returns an argument that holds JSON, whether the bus carried it as text or as a structure.
     *
     * @throws IllegalArgumentException if it is missing or is not JSON
     */
    public JsonNode json(int index) {
        if (index >= args.size()) {
            throw new IllegalArgumentException("argument " + (index + 1) + " of " + subsystem + " is missing");
        }
        JsonNode arg = args.get(index);
        return arg.isTextual() ? Json.read(arg.textValue()) : arg;
    }

    @Override
    public String toString() {
        return "a " + subsystem + " message";
    }
}
