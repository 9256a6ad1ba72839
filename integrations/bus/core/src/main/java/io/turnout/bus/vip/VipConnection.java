package io.turnout.bus.vip;

import io.turnout.bus.BusSettings;
import io.turnout.bus.Connection;
import io.turnout.bus.spi.Bus;

/** A connection that carries bare {@link VipMessage}s, on any bus. Applications use an {@link Agent}. */
public final class VipConnection extends Connection<VipSource, VipMessage> {
    /** Connects through a plugin's own links. */
    public VipConnection(BusSettings settings, Dialer<VipSource, VipMessage> dialer) {
        super(settings, dialer);
    }

    /** Connects through the plugin that the address's scheme names. */
    public static VipConnection open(AgentSettings agent) {
        Bus bus = Bus.forScheme(agent.bus().scheme());
        return new VipConnection(agent.bus(), onLost -> bus.connectAgent(agent, onLost));
    }
}
