package io.turnout.server.config;

import io.turnout.bridge.Bridge;
import io.turnout.bridge.BridgeBuilder;
import io.turnout.bus.config.ConfigTable;
import io.turnout.engine.ExchangeType;
import io.turnout.journal.Journal;
import io.turnout.server.ServerSettings;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads the {@code [[bridge]]} tables. */
final class BridgeSections {
    private BridgeSections() {}

    static void apply(ConfigTable root, ServerSettings settings) {
        Set<String> names = new HashSet<>();
        for (ConfigTable section : root.sections(
                "bridge",
                "name",
                "address",
                "outbound",
                "inbound",
                "local-exchange",
                "remote-exchange",
                "queue-type")) {
            String name = section.requiredText("name");
            if (!names.add(name)) {
                throw section.fault("name", "there is already a bridge named " + name);
            }
            if (root.flag("memory").orElse(false)) {
                throw section.fault("name", "a bridge needs the journal, which a server in memory lacks");
            }
            BridgeBuilder bridge = read(section, settings.recorded());
            Optional<String> exchange = section.text("local-exchange");
            settings.prepareJournal(bridge::register); // clients may publish before a new bridge has started
            settings.attach(server -> {
                exchange.ifPresent(local -> server.engine().declareExchange(local, ExchangeType.TOPIC));
                Journal journal = server.journal()
                        .orElseThrow(() -> new IllegalStateException(
                                "the bridge " + name + " needs the journal, so not --memory"));
                return bridge.start(server.engine(), journal);
            });
        }
    }

    private static BridgeBuilder read(ConfigTable section, List<String> recorded) {
        BridgeBuilder bridge =
                section.value("address", Bridge::to).orElseThrow(() -> section.fault("address", "this key is missing"));
        section.value("name", bridge::name);
        section.value("local-exchange", bridge::localExchange);
        section.value("remote-exchange", bridge::remoteExchange);
        section.value("queue-type", bridge::queueType);
        bridge.outbound(patterns(section, "outbound")).inbound(patterns(section, "inbound"));
        try {
            bridge.check(recorded);
        } catch (IllegalStateException e) {
            throw section.fault("name", String.valueOf(e.getMessage()));
        }
        return bridge;
    }

    private static String[] patterns(ConfigTable section, String key) {
        return section.texts(key).orElse(List.of()).toArray(String[]::new);
    }
}
