package io.turnout.server.config;

import io.turnout.bridge.Bridge;
import io.turnout.bridge.BridgeBuilder;
import io.turnout.bus.BusException;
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

    static void apply(Section root, ServerSettings settings) {
        Set<String> names = new HashSet<>();
        for (Section section : root.sections(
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
            settings.attach(server -> {
                exchange.ifPresent(local -> server.engine().declareExchange(local, ExchangeType.TOPIC));
                Journal journal = server.journal()
                        .orElseThrow(() -> new IllegalStateException(
                                "the bridge " + name + " needs the journal, so not --memory"));
                return bridge.start(server.engine(), journal);
            });
        }
    }

    private static BridgeBuilder read(Section section, List<String> recorded) {
        BridgeBuilder bridge;
        try {
            bridge = section.value("address", Bridge::to)
                    .orElseThrow(() -> section.fault("address", "this key is missing"));
        } catch (BusException e) {
            throw section.fault("address", String.valueOf(e.getMessage()));
        }
        section.value("name", bridge::name);
        section.value("local-exchange", bridge::localExchange);
        section.value("remote-exchange", bridge::remoteExchange);
        section.value("queue-type", bridge::queueType);
        String[] outbound = patterns(section, "outbound", recorded);
        String[] inbound = patterns(section, "inbound", recorded);
        if (outbound.length + inbound.length == 0) {
            throw section.fault("outbound", "a bridge needs patterns here or in inbound");
        }
        return bridge.outbound(outbound).inbound(inbound);
    }

    private static String[] patterns(Section section, String key, List<String> recorded) {
        List<String> patterns = section.texts(key).orElse(List.of());
        if (!recorded.isEmpty() && !recorded.contains("#") && !recorded.containsAll(patterns)) {
            throw section.fault(
                    key, "a bridge carries only what is journalled, so list these patterns in journal.record too");
        }
        return patterns.toArray(String[]::new);
    }
}
