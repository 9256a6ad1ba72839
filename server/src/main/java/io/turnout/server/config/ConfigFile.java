package io.turnout.server.config;

import io.turnout.bus.config.ConfigTable;
import io.turnout.server.Endpoint;
import io.turnout.server.ServerSettings;
import io.turnout.server.notation.Addresses;
import io.turnout.server.notation.Quantities;
import java.io.IOException;
import java.nio.file.Path;

/** Reads the TOML file of {@code turnout serve --config}. A key that is not known is an error. */
public final class ConfigFile {
    private ConfigFile() {}

    /**
     * Returns the default settings, changed as the file says.
     *
     * @throws ConfigException for anything wrong in the file
     */
    public static ServerSettings read(Path file) throws IOException {
        return read(file, new ServerSettings());
    }

    /** As {@link #read(Path)}, but changes and returns these settings. */
    public static ServerSettings read(Path file, ServerSettings settings) throws IOException {
        ConfigTable root = TomlFile.read(file)
                .allowOnly(
                        "data",
                        "memory",
                        "virtual-hosts",
                        "definitions",
                        "gridappsd",
                        "journal",
                        "amqp",
                        "stomp",
                        "http",
                        "tls",
                        "limits",
                        "user",
                        "bridge");
        storage(root, settings);
        root.values("virtual-hosts", settings::virtualHosts);
        root.path("definitions").ifPresent(settings::definitions);
        root.flag("gridappsd").ifPresent(settings::gridAppsD);
        TlsSection.apply(root, settings);
        root.section("amqp", "listen", "listen-tls").ifPresent(amqp -> {
            listener(amqp, "listen", Endpoint.AMQP, settings);
            listener(amqp, "listen-tls", Endpoint.AMQPS, settings);
        });
        root.section(
                        "stomp",
                        "listen",
                        "listen-tls",
                        "websocket",
                        "websocket-tls",
                        "allowed-origins",
                        "default-virtual-host")
                .ifPresent(stomp -> stomp(stomp, settings));
        root.section("http", "listen", "listen-tls", "allowed-hosts").ifPresent(http -> {
            listener(http, "listen", Endpoint.HTTP, settings);
            listener(http, "listen-tls", Endpoint.HTTPS, settings);
            http.values("allowed-hosts", settings::allowedHosts);
        });
        LimitsSection.apply(root, settings);
        UserSections.apply(root, settings);
        BridgeSections.apply(root, settings);
        return settings;
    }

    private static void storage(ConfigTable root, ServerSettings settings) {
        if (root.flag("memory").orElse(false)) {
            if (root.has("data") || root.has("journal")) {
                throw root.fault("memory", "a server in memory has no journal, so remove data and [journal]");
            }
            settings.inMemory();
        }
        root.path("data").ifPresent(settings::data);
        root.section("journal", "retain-size", "retain-age", "min-free", "record")
                .ifPresent(journal -> {
                    journal.value(
                            "retain-size",
                            size -> settings.retainBytes(
                                    size.equals("unlimited") ? ServerSettings.UNLIMITED : Quantities.bytes(size)));
                    journal.value("retain-age", age -> settings.retainFor(Quantities.duration(age)));
                    journal.value("min-free", size -> settings.minFreeBytes(Quantities.bytes(size)));
                    journal.values("record", settings::record);
                });
    }

    private static void stomp(ConfigTable stomp, ServerSettings settings) {
        listener(stomp, "listen", Endpoint.STOMP, settings);
        listener(stomp, "listen-tls", Endpoint.STOMPS, settings);
        listener(stomp, "websocket", Endpoint.STOMP_WEBSOCKET, settings);
        listener(stomp, "websocket-tls", Endpoint.STOMP_WEBSOCKET_TLS, settings);
        stomp.values("allowed-origins", settings::allowedOrigins);
        stomp.value("default-virtual-host", settings::stompVirtualHost);
    }

    private static void listener(ConfigTable section, String key, Endpoint endpoint, ServerSettings settings) {
        section.value(
                key,
                address -> settings.listen(endpoint, Addresses.parse(address).orElse(null)));
    }
}
