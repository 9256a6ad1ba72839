package io.turnout.bus.zmq;

import io.turnout.bus.BusException;
import io.turnout.bus.BusSettings;
import io.turnout.bus.spi.Bus;
import io.turnout.bus.spi.Link;
import io.turnout.bus.vip.AgentSettings;
import io.turnout.bus.vip.PlatformConfig;
import io.turnout.bus.vip.Router;
import io.turnout.bus.vip.VipMessage;
import io.turnout.bus.vip.VipSource;
import io.turnout.bus.zmq.internal.agent.ZmqLink;
import io.turnout.bus.zmq.internal.curve.KeyPair;
import io.turnout.bus.zmq.internal.router.AuthFile;
import io.turnout.bus.zmq.internal.router.ZmqRouter;
import io.turnout.bus.zmq.internal.zmtp.Endpoints;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The bus of a ZeroMQ router, at {@code tcp://host:22916}. With authentication, an agent's address also has the
 * parameters {@code serverkey}, {@code publickey} and {@code secretkey}.
 */
public final class ZmqBus implements Bus {

    @Override
    public String name() {
        return "zmq";
    }

    @Override
    public Set<String> schemes() {
        return Set.of("tcp");
    }

    @Override
    public Link<VipSource, VipMessage> connectAgent(AgentSettings agent, Consumer<Throwable> onLost)
            throws IOException {
        return ZmqLink.open(agent, onLost);
    }

    @Override
    public Router startRouter(PlatformConfig config) {
        return ZmqRouter.start(config, addresses(config));
    }

    @Override
    public BusSettings agentSettings(PlatformConfig config, String identity) {
        String address = Endpoints.of(addresses(config).get(0));
        if (!config.authenticates()) {
            return BusSettings.of(address);
        }
        Path file = KeyPair.agentFile(config.home(), identity);
        if (!Files.exists(file)) {
            throw new BusException(identity + " has no keys in " + file + "; enrol it first");
        }
        return BusSettings.of(KeyPair.read(file).inAddress(address, KeyPair.read(KeyPair.routerFile(config.home()))));
    }

    @Override
    public String enrol(PlatformConfig config, String identity) {
        KeyPair.readOrCreate(KeyPair.routerFile(config.home()));
        Path file = KeyPair.agentFile(config.home(), identity);
        Path auth = AuthFile.in(config.home());
        AuthFile.allow(auth, identity, KeyPair.readOrCreate(file).publicKey());
        return identity + " has its keys in " + file + ", and an entry in " + auth;
    }

    private List<BusSettings> addresses(PlatformConfig config) {
        for (BusSettings address : config.addresses()) {
            if (!address.scheme().equals("tcp") || address.address().getQuery() != null) {
                throw new BusException(
                        "on the zmq bus a vip-address is tcp://host:port with no parameters, unlike " + address);
            }
        }
        return config.addresses().isEmpty()
                ? List.of(BusSettings.of("tcp://127.0.0.1:" + Endpoints.DEFAULT_PORT))
                : config.addresses();
    }
}
