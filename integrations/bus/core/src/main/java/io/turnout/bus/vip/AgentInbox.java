package io.turnout.bus.vip;

import com.fasterxml.jackson.databind.JsonNode;
import io.turnout.bus.Handler;
import io.turnout.bus.internal.Vip;
import io.turnout.bus.spi.Failures;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;

/** Answers the messages that are addressed to one agent, or passes them to the part of it that awaits them. */
final class AgentInbox implements Handler<VipMessage> {
    private final String identity;
    private final VipConnection connection;
    private final Requests requests;
    private final RpcServer rpc;
    private final List<BiConsumer<String, Boolean>> peerListeners = new CopyOnWriteArrayList<>();

    AgentInbox(String identity, VipConnection connection, Requests requests, RpcServer rpc) {
        this.identity = identity;
        this.connection = connection;
        this.requests = requests;
        this.rpc = rpc;
    }

    void onPeerChange(BiConsumer<String, Boolean> listener) {
        peerListeners.add(listener);
    }

    @Override
    public void onMessage(VipMessage message) {
        String operation = message.subsystem().equals(Vip.RPC) ? "" : message.text(0);
        switch (message.subsystem()) {
            case Vip.RPC -> onRpc(message);
            case Vip.PING -> answerOrComplete(message, operation.equals("ping"), VipReplies.pong(message));
            case Vip.HELLO ->
                answerOrComplete(message, operation.equals("hello"), VipReplies.welcome(message, identity));
            case Vip.QUERY -> requests.complete(message);
            case Vip.PEERLIST -> onPeerList(message, operation);
            case Vip.ERROR -> onError(message);
            case Vip.MALFORMED -> connection.send(VipReplies.error(message, VipException.MALFORMED, identity));
            default -> connection.send(VipReplies.error(message, VipException.UNKNOWN_SUBSYSTEM, identity));
        }
    }

    private void answerOrComplete(VipMessage message, boolean isRequest, VipMessage answer) {
        if (isRequest) {
            connection.send(answer);
        } else {
            requests.complete(message);
        }
    }

    private void onPeerList(VipMessage message, String operation) {
        if (!operation.equals("add") && !operation.equals("drop")) {
            requests.complete(message);
        } else if (message.peer().isEmpty()) {
            peerListeners.forEach(listener -> listener.accept(message.text(1), operation.equals("add")));
        }
    }

    private void onError(VipMessage error) {
        // A pong that finds its asker gone is of no interest.
        if (!requests.complete(error) && !error.text(3).equals(Vip.PING)) {
            connection.settings().report(VipException.from(error));
        }
    }

    private void onRpc(VipMessage message) {
        if (message.args().isEmpty()) {
            connection.send(VipReplies.error(message, VipException.MALFORMED, identity));
        }
        for (int i = 0; i < message.args().size(); i++) {
            JsonNode text;
            try {
                text = message.json(i);
            } catch (IllegalArgumentException e) {
                rpc.refuseUnparsable(message, Failures.describe(e));
                continue;
            }
            if (text.has("result") || text.has("error")) {
                requests.complete(new VipMessage(message.peer(), text.path("id").asText(), Vip.RPC, List.of(text)));
            } else {
                rpc.serve(message, text);
            }
        }
    }
}
