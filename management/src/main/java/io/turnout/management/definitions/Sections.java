package io.turnout.management.definitions;

import io.turnout.management.json.Fields;
import java.util.List;

/** Refuses definitions that ask for something that an import would not do. */
final class Sections {
    private static final List<String> TOPOLOGY = List.of("exchanges", "queues", "bindings");
    private static final List<String> ACCOUNTS = List.of("users", "vhosts", "permissions", "topic_permissions");
    private static final List<String> LACKED = List.of("policies", "parameters", "limits");
    private static final String GLOBAL = "global_parameters";

    /** These only say where definitions came from. */
    private static final List<String> LABELS = List.of(
            "rabbit_version",
            "rabbitmq_version",
            "product_name",
            "product_version",
            "rabbitmq_definition_format",
            "original_cluster_name",
            "original_vhost_name",
            "explanation",
            "description",
            "metadata");

    private static final List<String> CLUSTER_LABELS = List.of("cluster_name", "internal_cluster_id", "cluster_tags");

    private Sections() {}

    static void check(Fields definitions, boolean ofOneHost) {
        if (definitions.names().isEmpty()) {
            throw new IllegalArgumentException("the definitions are empty");
        }
        for (String section : definitions.names()) {
            if (LACKED.contains(section) || section.equals(GLOBAL)) {
                refuseEntries(definitions, section);
            } else if (ofOneHost && ACCOUNTS.contains(section) && definitions.hasContent(section)) {
                throw definitions.fault(section, "one virtual host's definitions cannot hold these");
            } else if (!TOPOLOGY.contains(section) && !ACCOUNTS.contains(section) && !LABELS.contains(section)) {
                throw definitions.fault(section, "there is no such section");
            }
        }
    }

    private static void refuseEntries(Fields definitions, String section) {
        if (!definitions.hasContent(section)) {
            return;
        }
        List<String> names = definitions.objects(section).stream()
                .filter(entry -> !section.equals(GLOBAL) || !CLUSTER_LABELS.contains(entry.text("name", "")))
                .map(entry -> (entry.text("component", "") + " '" + entry.text("name", "") + "'").strip())
                .toList();
        if (!names.isEmpty()) {
            throw definitions.fault(section, "Turnout has none of these, so remove " + String.join(", ", names));
        }
    }
}
