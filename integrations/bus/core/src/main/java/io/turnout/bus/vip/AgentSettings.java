package io.turnout.bus.vip;

import io.turnout.bus.BusSettings;
import io.turnout.bus.internal.Vip;
import java.util.function.UnaryOperator;

/**
 * Who an agent is, and the bus that it joins.
 *
 * @param instance the platform's {@code instance-name}
 * @param authenticates whether the agent proves its identity, and heeds only peers who prove theirs
 */
public record AgentSettings(BusSettings bus, String instance, String identity, boolean authenticates) {
    public AgentSettings {
        Vip.requireInstance(instance);
        Vip.requireIdentity(identity);
    }

    /** Returns the settings of an agent that authenticates. */
    public static AgentSettings of(String address, String instance, String identity) {
        return new AgentSettings(BusSettings.of(address), instance, identity, true);
    }

    /** Returns settings for a platform whose {@code allow-auth} is {@code False}. */
    public AgentSettings withoutAuthentication() {
        return new AgentSettings(bus, instance, identity, false);
    }

    /** Sets the password of this agent's user on a broker, who is named {@code instance.identity}. */
    public AgentSettings withPassword(String password) {
        return withBus(settings -> settings.withLogin(qualifiedName(), password));
    }

    /** Changes the connection's limits, timeout, TLS or error handler. */
    public AgentSettings withBus(UnaryOperator<BusSettings> change) {
        return new AgentSettings(change.apply(bus), instance, identity, authenticates);
    }

    /** Returns {@code instance.identity}, this agent's name on a broker. */
    public String qualifiedName() {
        return instance + "." + identity;
    }
}
