package io.turnout.bus.embedded;

import io.turnout.bus.BusSettings;
import io.turnout.bus.Message;
import io.turnout.bus.Source;
import io.turnout.bus.spi.BrokerBus;
import io.turnout.bus.spi.Link;
import io.turnout.engine.Engine;
import io.turnout.engine.VirtualHost;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * The bus of an engine in this process, at {@code embedded://name}. All code in the process is trusted. With
 * {@code ?isolated=false}, topics' handlers run on the engine's shared lanes, which is faster, and must not block.
 *
 * <pre>{@code
 * BrokerConnection bus = BrokerConnection.open(EmbeddedBus.register("grid", engine));
 * }</pre>
 */
public final class EmbeddedBus extends BrokerBus {
    private static final Map<String, Host> HOSTS = new ConcurrentHashMap<>();

    /** Gives an engine a name, in place of any engine that had it, and returns its address. */
    public static String register(String name, Engine engine) {
        String address = "embedded://" + name;
        HOSTS.values().removeIf(host -> host.engine() == null);
        HOSTS.compute(
                BusSettings.of(address).host(),
                (key, known) -> known != null && engine.equals(known.engine()) ? known : new Host(engine));
        return address;
    }

    @Override
    public String name() {
        return "embedded";
    }

    @Override
    public Set<String> schemes() {
        return Set.of("embedded");
    }

    @Override
    public Link<Source, Message> connect(BusSettings settings, Consumer<Throwable> onLost) throws IOException {
        Host host = HOSTS.get(settings.host());
        Engine engine = host == null ? null : host.engine();
        if (host == null || engine == null) {
            throw new IOException("no engine in this process has that name; call EmbeddedBus.register");
        }
        String name = settings.virtualHost().orElse(VirtualHost.DEFAULT);
        VirtualHost virtualHost = engine.findVirtualHost(name);
        if (virtualHost == null) {
            throw new IOException("the engine has no virtual host '" + name + "'");
        }
        return new EmbeddedLink(engine, virtualHost, host.queues(name), settings);
    }
}
