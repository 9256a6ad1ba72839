package io.turnout.bus.spi;

import io.turnout.bus.BusException;
import io.turnout.bus.BusSettings;
import io.turnout.bus.Destination;
import io.turnout.bus.Message;
import io.turnout.bus.Source;
import io.turnout.bus.internal.TextFiles;
import io.turnout.bus.internal.Vip;
import io.turnout.bus.internal.router.BrokerRouter;
import io.turnout.bus.internal.router.BrokerVipLink;
import io.turnout.bus.vip.AgentSettings;
import io.turnout.bus.vip.PlatformConfig;
import io.turnout.bus.vip.Router;
import io.turnout.bus.vip.VipConnection;
import io.turnout.bus.vip.VipMessage;
import io.turnout.bus.vip.VipSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Consumer;

/**
 * A bus with a broker. A plugin gives its name, its schemes and {@link #connect}; agents and their router then run on
 * it in the form that VOLTTRON uses on RabbitMQ.
 */
public abstract class BrokerBus implements Bus {
    /** Opens a link, which calls {@code onLost}, from any thread, if it ends by itself. */
    public abstract Link<Source, Message> connect(BusSettings settings, Consumer<Throwable> onLost) throws IOException;

    /** Opens the router's link, and sets up what the agents need of the broker. */
    protected Link<Source, Message> connectRouter(BusSettings settings, Consumer<Throwable> onLost) throws IOException {
        return connect(settings, onLost);
    }

    /** Returns the topic exchange that carries agents' messages. */
    protected String agentExchange() {
        return Destination.TOPICS;
    }

    /**
     * Returns where the broker puts messages that nobody took. If there is no such place, the router watches all
     * messages between agents to find those.
     */
    protected Optional<Source> undeliverable(String instance) {
        return Optional.empty();
    }

    /** Returns how the router connects: by default, to the platform's {@code vip-address}. */
    protected BusSettings routerSettings(PlatformConfig config) {
        return config.addresses().stream()
                .filter(address -> schemes().contains(address.scheme()))
                .findFirst()
                .orElseThrow(() -> new BusException("the " + name() + " bus needs a vip-address whose scheme is one of "
                        + new TreeSet<>(schemes())));
    }

    @Override
    public BusSettings agentSettings(PlatformConfig config, String identity) {
        BusSettings router = routerSettings(config);
        return config.authenticates() ? withOwnLogin(router, config, identity) : router;
    }

    /** Gives an agent the password that is the first line of {@code keystores/IDENTITY/password}, or else no login. */
    protected static BusSettings withOwnLogin(BusSettings broker, PlatformConfig config, String identity) {
        Path file = config.home().resolve("keystores").resolve(identity).resolve("password");
        if (!Files.exists(file)) {
            return broker.withLogin(null, null);
        }
        String password = TextFiles.read(file)
                .lines()
                .findFirst()
                .orElseThrow(() -> new BusException(file + " is empty: it should hold a password"));
        return broker.withLogin(config.instance() + "." + identity, password);
    }

    @Override
    public final Link<VipSource, VipMessage> connectAgent(AgentSettings agent, Consumer<Throwable> onLost)
            throws IOException {
        return new BrokerVipLink(connect(BrokerVipLink.login(agent), onLost), agent, agentExchange(), null);
    }

    @Override
    public final Router startRouter(PlatformConfig config) {
        AgentSettings router =
                new AgentSettings(routerSettings(config), config.instance(), Vip.ROUTER, config.authenticates());
        Source undeliverable = undeliverable(config.instance()).orElse(null);
        VipConnection connection = new VipConnection(
                router.bus(),
                onLost -> new BrokerVipLink(
                        connectRouter(BrokerVipLink.login(router), onLost), router, agentExchange(), undeliverable));
        return BrokerRouter.start(connection, config, undeliverable != null);
    }
}
