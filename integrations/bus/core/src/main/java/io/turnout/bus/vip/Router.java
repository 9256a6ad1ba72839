package io.turnout.bus.vip;

import io.turnout.bus.spi.Bus;
import java.util.List;

/** A platform's running router. */
public interface Router extends AutoCloseable {
    /** Starts the router of the bus that the configuration names. */
    static Router start(PlatformConfig config) {
        return Bus.named(config.bus()).startRouter(config);
    }

    /** Returns where agents connect, with no secrets, and with the port that the system picked if 0 was asked for. */
    List<String> addresses();

    @Override
    void close();
}
