package io.turnout.integrations.psim;

import io.turnout.bus.BrokerConnection;
import io.turnout.bus.BusSettings;
import io.turnout.bus.Destination;
import io.turnout.bus.Handler;
import io.turnout.bus.Source;
import org.jspecify.annotations.Nullable;

/** The connector of one PSIM core: it publishes that core's events, and receives its commands. Safe for any thread. */
public final class PsimCore implements AutoCloseable {
    private final String computerName;
    private final PsimEncoding encoding;
    private final @Nullable BrokerConnection bus;

    private PsimCore(String computerName, PsimEncoding encoding, @Nullable BrokerConnection bus) {
        this.computerName = computerName;
        this.encoding = encoding;
        this.bus = bus;
    }

    /** Starts a connector, which stays off and connects nowhere if the port is 0 or unset. */
    public static PsimCore start(String computerName, PsimSettings settings, Handler<PsimEvent> commands) {
        return settings.bus()
                .map(bus -> start(computerName, bus, settings.encoding(), commands))
                .orElseGet(() -> new PsimCore(computerName, settings.encoding(), null));
    }

    /** Starts a connector on any broker that has exchanges, or on an engine in this process. */
    public static PsimCore start(
            String computerName, BusSettings settings, PsimEncoding encoding, Handler<PsimEvent> commands) {
        Source own = Source.exchange(PsimKeys.COMMAND_EXCHANGE, PsimKeys.command(computerName));
        BrokerConnection bus = BrokerConnection.open(settings);
        try {
            bus.subscribe(own, message -> commands.onMessage(PsimEvent.parse(message.body())));
        } catch (RuntimeException e) {
            bus.close();
            throw e;
        }
        return new PsimCore(computerName, encoding, bus);
    }

    public boolean isOn() {
        return bus != null;
    }

    /**
     * Publishes an event if it arose on this core. Cores see each other's events, and each is published by its own.
     *
     * @param origin the name of the computer on which it arose
     * @return false if it is another core's, or the connector is off
     */
    public boolean publish(String origin, PsimEvent event) {
        if (bus == null || !origin.equals(computerName)) {
            return false;
        }
        bus.send(encoding.message(Destination.topic(PsimKeys.event(event)), event));
        return true;
    }

    @Override
    public void close() {
        if (bus != null) {
            bus.close();
        }
    }
}
