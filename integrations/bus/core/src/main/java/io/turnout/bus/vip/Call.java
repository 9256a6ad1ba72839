package io.turnout.bus.vip;

import com.fasterxml.jackson.databind.JsonNode;
import io.turnout.bus.spi.Json;

/**
 * A remote procedure call, as an exported method receives it.
 *
 * @param caller the identity of the calling agent
 * @param args the positional arguments, a JSON array
 * @param kwargs the named arguments, a JSON object
 */
public record Call(String caller, JsonNode args, JsonNode kwargs) {
    /** Reads JSON-RPC's {@code params}, and VOLTTRON's form of it that holds both kinds of argument. */
    static Call from(String caller, JsonNode params) {
        if (params.path("*args").isArray() && params.path("**kwargs").isObject()) {
            return new Call(caller, params.path("*args"), params.path("**kwargs"));
        }
        return new Call(caller, params.isArray() ? params : Json.array(), params.isObject() ? params : Json.object());
    }

    /** Returns a positional argument, or throws an error that the caller will see. */
    public JsonNode arg(int index) {
        if (!args.has(index)) {
            throw new IllegalArgumentException("argument " + (index + 1) + " is missing");
        }
        return args.get(index);
    }

    /** Returns an argument that may be given by position or by name, as Python's are. */
    public JsonNode arg(int index, String name) {
        return kwargs.has(name) ? kwargs.get(name) : arg(index);
    }
}
