package io.turnout.bus.vip;

import io.turnout.bus.BusSettings;
import io.turnout.bus.config.ConfigTable;
import io.turnout.bus.internal.Vip;
import io.turnout.bus.spi.Bus;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/**
 * A platform's settings: the {@code [volttron]} section of {@code $VOLTTRON_HOME/config}.
 *
 * @param home the directory that also holds the platform's keys and other files
 * @param bus {@code message-bus}
 * @param instance {@code instance-name}
 * @param addresses each {@code vip-address}
 * @param authenticates {@code allow-auth}
 * @param unused the names of the section's other settings, which have no effect here
 */
public record PlatformConfig(
        Path home,
        String bus,
        String instance,
        List<BusSettings> addresses,
        boolean authenticates,
        Set<String> unused) {

    public PlatformConfig {
        Vip.requireInstance(instance);
        addresses = List.copyOf(addresses);
        unused = Collections.unmodifiableSet(new TreeSet<>(unused));
    }

    /** Returns {@code $VOLTTRON_HOME}, or else {@code ~/.volttron}. */
    public static Path defaultHome() {
        String home = System.getenv("VOLTTRON_HOME");
        return home == null || home.isBlank() ? Path.of(System.getProperty("user.home"), ".volttron") : Path.of(home);
    }

    /** Reads the configuration in {@link #defaultHome}. */
    public static PlatformConfig read() {
        return read(defaultHome());
    }

    /**
     * Reads the file {@code config} in a directory. Without one, every setting has its default.
     *
     * @throws io.turnout.bus.BusException that names the line, if one is wrong
     */
    public static PlatformConfig read(Path home) {
        ConfigTable section = IniFile.read(home.resolve("config"), "volttron");
        Set<String> unused = new TreeSet<>(section.keys());
        unused.removeAll(Set.of("message-bus", "instance-name", "vip-address", "allow-auth"));
        return new PlatformConfig(
                home,
                section.value(
                                "message-bus",
                                name -> Bus.named(name.toLowerCase(Locale.ROOT)).name())
                        .orElse("zmq"),
                section.value("instance-name", Vip::requireInstance).orElse("volttron1"),
                section.each("vip-address", BusSettings::of),
                section.value("allow-auth", ConfigTable::parseBoolean).orElse(true),
                unused);
    }

    /** Returns the settings of an agent on this platform. They hold its keys, password or certificate, if the home has them. */
    public AgentSettings agent(String identity) {
        BusSettings settings = Bus.named(bus).agentSettings(this, Vip.requireIdentity(identity));
        return new AgentSettings(settings, instance, identity, authenticates);
    }

    /** Makes keys for an agent and lets it in, on a bus whose router keeps the keys. Returns what was done. */
    public String enrol(String identity) {
        return Bus.named(bus).enrol(this, Vip.requireIdentity(identity));
    }
}
