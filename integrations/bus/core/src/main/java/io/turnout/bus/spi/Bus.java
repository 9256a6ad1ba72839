package io.turnout.bus.spi;

import io.turnout.bus.BusException;
import io.turnout.bus.BusSettings;
import io.turnout.bus.vip.AgentSettings;
import io.turnout.bus.vip.PlatformConfig;
import io.turnout.bus.vip.Router;
import io.turnout.bus.vip.VipMessage;
import io.turnout.bus.vip.VipSource;
import java.io.IOException;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A bus plugin, found by {@link ServiceLoader}: list the class in {@code META-INF/services/io.turnout.bus.spi.Bus}.
 * One for a broker extends {@link BrokerBus}, which gives it agents and a router.
 */
public interface Bus {
    /** Returns this bus's name in the {@code message-bus} setting. */
    String name();

    /** Returns the schemes of this bus's addresses, in lower case. */
    Set<String> schemes();

    /** Connects an agent. The link calls {@code onLost}, from any thread, if it ends by itself. */
    Link<VipSource, VipMessage> connectAgent(AgentSettings agent, Consumer<Throwable> onLost) throws IOException;

    /** Starts this bus's router. */
    Router startRouter(PlatformConfig config);

    /** Returns how an agent of this platform connects, as far as the platform's files tell. */
    BusSettings agentSettings(PlatformConfig config, String identity);

    /** Gives a new agent what it needs to be let in, and returns a line that tells its owner what was done. */
    default String enrol(PlatformConfig config, String identity) {
        throw new BusException("on the " + name() + " bus the broker keeps the logins: give it a user named "
                + config.instance() + "." + identity + ", and put the password in keystores/" + identity + "/password");
    }

    /** Returns the plugin of this name, or throws a {@link BusException} that lists the known ones. */
    static Bus named(String name) {
        return find("message-bus", name, bus -> Set.of(bus.name()));
    }

    /** Returns the plugin for this scheme, or throws a {@link BusException} that lists the known ones. */
    static Bus forScheme(String scheme) {
        return find("bus address scheme", scheme, Bus::schemes);
    }

    private static Bus find(String what, String wanted, Function<Bus, Set<String>> names) {
        Set<String> known = new TreeSet<>();
        for (Bus bus : ServiceLoader.load(Bus.class)) {
            if (names.apply(bus).contains(wanted)) {
                return bus;
            }
            known.addAll(names.apply(bus));
        }
        throw new BusException("unknown " + what + " '" + wanted + "'; the plugins on the class path offer: "
                + (known.isEmpty() ? "none" : String.join(", ", known)));
    }
}
