package io.turnout.integrations.psim;

import io.turnout.bus.BusSettings;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A core's RabbitMQ settings, as PSIM's own dialog has them.
 *
 * @param port 0 or null turns the connector off
 */
public record PsimSettings(String host, @Nullable Integer port, String user, String password, PsimEncoding encoding) {
    /** PSIM's default, under which the connector is off. */
    public static final PsimSettings OFF = new PsimSettings("localhost", null, "guest", "guest", PsimEncoding.TEXT);

    public PsimSettings {
        if (port != null && (port < 0 || port > 65_535)) {
            throw new IllegalArgumentException("a port is from 0 to 65535, unlike " + port);
        }
    }

    /** Returns where to connect, or nothing if the connector is off. */
    public Optional<BusSettings> bus() {
        return port == null || port == 0
                ? Optional.empty()
                : Optional.of(BusSettings.of("amqp://" + host + ":" + port).withLogin(user, password));
    }

    @Override
    public String toString() {
        return bus().map(BusSettings::toString).orElse("off") + ", " + encoding.contentType();
    }
}
