package io.turnout.bus.internal.router;

import static java.util.Objects.requireNonNullElse;

import io.turnout.bus.BusException;
import io.turnout.bus.BusSettings;
import io.turnout.bus.Message;
import io.turnout.bus.Source;
import io.turnout.bus.Subscription;
import io.turnout.bus.internal.Vip;
import io.turnout.bus.spi.Inbox;
import io.turnout.bus.spi.Link;
import io.turnout.bus.vip.AgentSettings;
import io.turnout.bus.vip.VipMessage;
import io.turnout.bus.vip.VipSource;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** An agent's session on any broker: its queues, and its goodbye. */
public final class BrokerVipLink implements Link<VipSource, VipMessage> {
    private static final Logger LOG = System.getLogger(BrokerVipLink.class.getName());

    private final Link<Source, Message> broker;
    private final AgentSettings agent;
    private final String exchange;
    private final @Nullable Source undeliverable;
    private final String name;
    private final BrokerVipCodec codec;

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
        codec = new BrokerVipCodec(agent, exchange);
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
        broker.send(codec.encode(message));
    }

    @Override
    public CompletableFuture<Void> sendConfirmed(VipMessage message) throws IOException {
        return broker.sendConfirmed(codec.encode(message));
    }

    @Override
    public Subscription subscribe(VipSource source, Inbox<VipMessage> inbox) throws IOException {
        return switch (source.kind()) {
            case INBOX -> {
                Subscription subscription = broker.subscribe(
                        Source.exchange(exchange, name).exclusive(name), inbox.translating(codec::direct));
                hasInbox = true;
                yield subscription;
            }
            case STRAYS ->
                broker.subscribe(
                        requireNonNullElse(undeliverable, Source.exchange(exchange, agent.instance() + ".#"))
                                .exclusive(name + ".unroutable"),
                        inbox.translating(codec::unroutable));
            case PUBLICATIONS ->
                broker.subscribe(
                        Source.exchange(exchange, codec.patternFor(source.prefix()))
                                .exclusive(name + ".pubsub." + UUID.randomUUID()),
                        inbox.translating(message -> codec.publication(message, source.prefix())));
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
}
