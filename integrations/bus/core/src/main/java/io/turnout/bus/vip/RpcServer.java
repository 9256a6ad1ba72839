package io.turnout.bus.vip;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.turnout.bus.spi.Failures;
import io.turnout.bus.spi.Json;
import io.turnout.bus.spi.Threads;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Answers the JSON-RPC 2.0 requests that one agent receives, each on a pooled thread. */
final class RpcServer implements AutoCloseable {
    private static final int MAX_RUNNING = 64;
    private static final int PARSE_ERROR = -32700;
    private static final int INVALID_REQUEST = -32600;

    private final Map<String, RpcMethod> methods = new ConcurrentHashMap<>();
    private final VipConnection connection;
    private final ThreadPoolExecutor workers;

    RpcServer(VipConnection connection) {
        this.connection = connection;
        workers = new ThreadPoolExecutor(
                MAX_RUNNING,
                MAX_RUNNING,
                10,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(connection.settings().receiveBuffer()),
                Threads.named("turnout-rpc"));
        workers.allowCoreThreadTimeOut(true);
        export("inspect", call -> Map.of("methods", new TreeSet<>(methods.keySet())));
    }

    void export(String name, RpcMethod method) {
        methods.put(name, method);
    }

    /** Starts on a request, or a batch of them. */
    void serve(VipMessage message, JsonNode request) {
        try {
            workers.execute(() -> answer(message, request));
        } catch (RejectedExecutionException e) {
            connection.send(VipReplies.error(message, VipException.PEER_FULL, ""));
        }
    }

    void refuseUnparsable(VipMessage message, String reason) {
        connection.send(message.answer(Json.write(error(NullNode.getInstance(), PARSE_ERROR, "parse error", reason))));
    }

    @Override
    public void close() {
        workers.shutdownNow();
    }

    private void answer(VipMessage message, JsonNode request) {
        ArrayNode responses = Json.array();
        for (JsonNode each : request.isArray() ? request : List.of(request)) {
            JsonNode response = respond(message.peer(), each);
            if (each.hasNonNull("id") || !each.has("method")) {
                responses.add(response);
            }
        }
        try {
            if (!responses.isEmpty()) {
                connection.send(message.answer(Json.write(request.isArray() ? responses : responses.get(0))));
            }
        } catch (RuntimeException e) {
            if (!workers.isShutdown()) {
                connection.settings().report(Failures.of("cannot answer " + message.peer(), e));
            }
        }
    }

    private JsonNode respond(String caller, JsonNode request) {
        JsonNode id = requireNonNullElse(request.get("id"), NullNode.getInstance());
        JsonNode params = request.path("params");
        if (!request.path("jsonrpc").asText().equals("2.0")
                || !request.path("method").isTextual()
                || (params.isValueNode() && !params.isNull())) {
            return error(id, INVALID_REQUEST, "invalid request", "this is not a JSON-RPC 2.0 request");
        }
        String name = request.path("method").asText();
        RpcMethod method = methods.get(name);
        if (method == null) {
            return error(id, VipException.UNKNOWN_METHOD, "unimplemented method", "no method is named '" + name + "'");
        }
        try {
            return response(id).set("result", Json.tree(method.call(Call.from(caller, params))));
        } catch (Relayed e) {
            return error(id, e.code, "relayed error", Failures.describe(e));
        } catch (Throwable e) {
            ObjectNode response = error(id, VipException.METHOD_FAILED, "unhandled exception", Failures.describe(e));
            ObjectNode exception = response.withObject("/error/data").putObject("exception.py");
            exception
                    .put("exc_type", e.getClass().getName())
                    .putArray("exc_args")
                    .add(Failures.describe(e));
            return response;
        }
    }

    private static ObjectNode error(JsonNode id, int code, String message, String detail) {
        ObjectNode response = response(id);
        response.putObject("error")
                .put("code", code)
                .put("message", message)
                .putObject("data")
                .put("detail", detail);
        if (code == VipException.METHOD_FAILED) { // VOLTTRON's RemoteError cannot be built without it
            response.withObject("/error/data").putObject("exception.py").put("exc_type", "RemoteError");
        }
        return response;
    }

    private static ObjectNode response(JsonNode id) {
        return Json.object().put("jsonrpc", "2.0").set("id", id);
    }

    /** Another peer's error, which a proxy passes to the caller under its own code. */
    static final class Relayed extends Exception {
        private static final long serialVersionUID = 1;

        private final int code;

        Relayed(VipException error) {
            super(error.getMessage());
            code = error.code();
        }
    }
}
