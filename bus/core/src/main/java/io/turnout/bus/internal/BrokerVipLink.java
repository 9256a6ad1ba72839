package io.turnout.bus.internal;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.turnout.bus.BusException;
import io.turnout.bus.BusSettings;
import io.turnout.bus.Destination;
import io.turnout.bus.Message;
import io.turnout.bus.Source;
import io.turnout.bus.Subscription;
import io.turnout.bus.spi.Failures;
import io.turnout.bus.spi.Inbox;
import io.turnout.bus.spi.Json;
import io.turnout.bus.spi.Link;
import io.turnout.bus.vip.AgentSettings;
import io.turnout.bus.vip.VipException;
import io.turnout.bus.vip.VipMessage;
import io.turnout.bus.vip.VipSource;
import io.turnout.engine.properties.EventProperties;
import io.turnout.engine.properties.Field;
import io.turnout.engine.properties.PropertiesBuilder;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * VIP over any broker, in the form that VOLTTRON gives it on RabbitMQ. With authentication, each message carries its
 * sender's name as {@code user-id}, which the broker checks against the login, and one without it is dropped.
 */
public final class BrokerVipLink implements Link<VipSource, VipMessage> {
    private static final Logger LOG = System.getLogger(BrokerVipLink.class.getName());

    /** The topic as published, since the key does not tell its dots from its slashes. */
    private static final String TOPIC_HEADER = "topic";

    private final Link<Source, Message> broker;
    private final AgentSettings agent;
    private final String exchange;
    private final @Nullable Source undeliverable;
    private final String name;
    private final String peerPrefix;
    private final String topicPrefix;

    /** Until it has the inbox, the identity may be another agent's, for whom this link must not say goodbye. */
    private volatile boolean hasInbox;

    /** Wraps a link, which is closed if it cannot authenticate an agent that asks for that. */
    public BrokerVipLink(
            Link<Source, Message> broker, AgentSettings agent, String exchange, @Nullable Source undeliverable)
            throws IOException {
        if (agent.authenticates() && !broker.vouchesForSenders()) {
            broker.close();
            throw new IOException("this broker does not check who sends a message; set allow-auth = False to use it");
        }
        this.broker = broker;
        this.agent = agent;
        this.exchange = exchange;
        this.undeliverable = undeliverable;
        name = agent.qualifiedName();
        peerPrefix = agent.instance() + ".";
        topicPrefix = "__pubsub__." + peerPrefix;
    }

    /** Returns the settings under which an agent logs in. */
    public static BusSettings login(AgentSettings agent) throws IOException {
        BusSettings bus = agent.bus();
        if (!agent.authenticates()) {
            return bus;
        }
        if (bus.user() != null && !agent.qualifiedName().equals(bus.user())) {
            throw new IOException(agent.identity() + " must log in as " + agent.qualifiedName() + ", not " + bus.user()
                    + ", unless allow-auth is False");
        }
        return bus.withLogin(agent.qualifiedName(), bus.password());
    }

    @Override
    public void send(VipMessage message) throws IOException {
        broker.send(encode(message));
    }

    @Override
    public CompletableFuture<Void> sendConfirmed(VipMessage message) throws IOException {
        return broker.sendConfirmed(encode(message));
    }

    @Override
    public Subscription subscribe(VipSource source, Inbox<VipMessage> inbox) throws IOException {
        return switch (source.kind()) {
            case INBOX -> {
                Subscription subscription = broker.subscribe(
                        Source.exchange(exchange, name).exclusive(name), inbox.translating(this::direct));
                hasInbox = true;
                yield subscription;
            }
            case STRAYS ->
                broker.subscribe(
                        requireNonNullElse(undeliverable, Source.exchange(exchange, peerPrefix + "#"))
                                .exclusive(name + ".unroutable"),
                        inbox.translating(this::stray));
            case PUBLICATIONS ->
                broker.subscribe(
                        Source.exchange(exchange, patternFor(source.prefix()))
                                .exclusive(name + ".pubsub." + UUID.randomUUID()),
                        inbox.translating(message -> publication(message, source.prefix())));
        };
    }

    @Override
    public boolean runsHandlers() {
        return broker.runsHandlers();
    }

    @Override
    public void close() {
        try (broker) {
            if (hasInbox && !agent.identity().equals(Vip.ROUTER)) {
                send(VipMessage.of("", "", Vip.AGENT_STOP, agent.identity()));
            }
        } catch (IOException | BusException e) {
            LOG.log(Level.DEBUG, "no goodbye reached the router, which will notice by itself", e);
        }
    }

    /** The broker matches whole words, so this binds those of the prefix; the rest is compared on arrival. */
    private String patternFor(String prefix) {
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

    private Message encode(VipMessage message) {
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

    private @Nullable VipMessage direct(Message message) {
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

    private @Nullable VipMessage stray(Message message) {
        String key = message.destination().key();
        String recipient = key.startsWith(peerPrefix) ? key.substring(peerPrefix.length()) : "";
        if (!Vip.isIdentity(recipient) || recipient.equals(Vip.ROUTER)) {
            return null;
        }
        VipMessage head = head(message.properties(), false);
        return head == null ? null : Vip.error(head, VipException.UNREACHABLE, recipient);
    }

    private @Nullable VipMessage publication(Message message, String prefix) {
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
