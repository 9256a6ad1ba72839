package io.turnout.bus.internal.router;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.turnout.bus.BusException;
import io.turnout.bus.Destination;
import io.turnout.bus.Message;
import io.turnout.bus.internal.Vip;
import io.turnout.bus.spi.Failures;
import io.turnout.bus.spi.Json;
import io.turnout.bus.vip.AgentSettings;
import io.turnout.bus.vip.VipException;
import io.turnout.bus.vip.VipMessage;
import io.turnout.bus.vip.VipReplies;
import io.turnout.engine.properties.EventProperties;
import io.turnout.engine.properties.Field;
import io.turnout.engine.properties.PropertiesBuilder;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One agent's VIP messages to and from a broker's, in the form that VOLTTRON gives them on RabbitMQ. With
 * authentication, each carries its sender's name as {@code user-id}, which the broker checks against the login, and one
 * without it is read as null.
 */
final class BrokerVipCodec {
    /** The topic as published, since the key does not tell its dots from its slashes. */
    private static final String TOPIC_HEADER = "topic";

    private final AgentSettings agent;
    private final String exchange;
    private final String name;
    private final String peerPrefix;
    private final String topicPrefix;

    BrokerVipCodec(AgentSettings agent, String exchange) {
        this.agent = agent;
        this.exchange = exchange;
        name = agent.qualifiedName();
        peerPrefix = agent.instance() + ".";
        topicPrefix = "__pubsub__." + peerPrefix;
    }

    /** The broker matches whole words, so this binds those of the prefix; the rest is compared on arrival. */
    String patternFor(String prefix) {
        String words = prefix.replace('/', '.');
        StringBuilder pattern = new StringBuilder(topicPrefix);
        for (int start = 0, dot; (dot = words.indexOf('.', start)) > start; start = dot + 1) {
            String word = words.substring(start, dot);
            if (word.equals("#") || word.equals(">")) {
                break;
            }
            pattern.append(word).append('.');
        }
        return pattern.append('#').toString();
    }

    Message encode(VipMessage message) {
        if (message.peer().isEmpty() && message.subsystem().equals(Vip.PUBSUB)) {
            String topic = message.text(1);
            ObjectNode envelope = Json.object().put("sender", agent.identity());
            message.json(2).properties().forEach(field -> envelope.putIfAbsent(field.getKey(), field.getValue()));
            String key = topicPrefix + (topic.isEmpty() ? "#" : topic.replace('/', '.') + ".#");
            return Message.of(new Destination(exchange, key), Json.bytes(envelope))
                    .with(properties -> stamp(properties, message, "").header(TOPIC_HEADER, topic));
        }
        String key = peerPrefix + (message.peer().isEmpty() ? Vip.ROUTER : message.peer());
        return Message.of(new Destination(exchange, key), Json.bytes(message.args()))
                .with(properties -> stamp(properties, message, key));
    }

    private PropertiesBuilder stamp(PropertiesBuilder properties, VipMessage message, String recipient) {
        if (agent.authenticates()) {
            properties.userId(name);
        }
        return properties
                .appId(name)
                .type(message.subsystem())
                .messageId(message.id())
                .contentType("application/json")
                .header("recipient", recipient)
                .header("proto", "VIP")
                .header("user", name);
    }

    @Nullable
    VipMessage direct(Message message) {
        VipMessage head = head(message.properties(), true);
        if (head == null) {
            return null;
        }
        try {
            JsonNode args = Json.read(message.text());
            if (args.isArray()) {
                return new VipMessage(
                        head.peer(),
                        head.id(),
                        head.subsystem(),
                        args.valueStream().toList());
            }
        } catch (IllegalArgumentException e) {
            agent.bus().report(Failures.of(head + " from " + head.peer() + " is malformed", e));
        }
        return head.subsystem().equals(Vip.ERROR) ? null : VipMessage.of(head.peer(), head.id(), Vip.MALFORMED);
    }

    @Nullable
    VipMessage unroutable(Message message) {
        String key = message.destination().key();
        String recipient = key.startsWith(peerPrefix) ? key.substring(peerPrefix.length()) : "";
        if (!Vip.isIdentity(recipient) || recipient.equals(Vip.ROUTER)) {
            return null;
        }
        VipMessage head = head(message.properties(), false);
        return head == null ? null : VipReplies.error(head, VipException.UNREACHABLE, recipient);
    }

    @Nullable
    VipMessage publication(Message message, String prefix) {
        EventProperties properties = message.properties();
        String key = message.destination().key();
        String words =
                key.substring(Math.min(topicPrefix.length(), key.length())).replaceFirst("\\.?#$", "");
        Field exact = properties.headers().get(TOPIC_HEADER);
        String topic = exact != null
                        && exact.toObject() instanceof String text
                        && text.replace('/', '.').equals(words)
                ? text
                : words.replace('.', '/');
        VipMessage head = topic.startsWith(prefix) ? head(properties, true) : null;
        return head == null
                ? null
                : VipMessage.of(head.peer(), head.id(), Vip.PUBSUB, Vip.PUBLISH, topic, message.text());
    }

    /** Returns a message's sender, id and subsystem, or null if it is not from a proven agent of this instance. */
    private @Nullable VipMessage head(EventProperties properties, boolean reportStrangers) {
        String sender = Objects.toString(properties.appId(), "");
        String peer = sender.startsWith(peerPrefix) ? sender.substring(peerPrefix.length()) : "";
        boolean proven = !agent.authenticates() || sender.equals(Objects.toString(properties.userId(), ""));
        if (Vip.isIdentity(peer) && proven) {
            return new VipMessage(
                    peer.equals(Vip.ROUTER) ? "" : peer,
                    Objects.toString(properties.messageId(), ""),
                    Objects.toString(properties.type(), ""),
                    List.of());
        }
        if (reportStrangers) {
            agent.bus()
                    .report(new BusException("dropped a message from " + Json.write(sender) + ": "
                            + (proven
                                    ? "that is no agent of " + agent.instance()
                                    : "its user-id does not prove that name")));
        }
        return null;
    }
}
