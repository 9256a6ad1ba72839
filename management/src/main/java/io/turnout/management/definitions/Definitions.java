package io.turnout.management.definitions;

import static io.turnout.management.definitions.TopologySnapshot.RESERVED;
import static java.lang.System.Logger.Level.WARNING;

import io.turnout.broker.PeerText;
import io.turnout.broker.User;
import io.turnout.broker.spi.Administration;
import io.turnout.broker.spi.BindingInfo;
import io.turnout.broker.spi.Broker;
import io.turnout.broker.spi.ExchangeInfo;
import io.turnout.broker.spi.QueueInfo;
import io.turnout.broker.spi.Scan;
import io.turnout.engine.Engine;
import io.turnout.engine.VirtualHost;
import io.turnout.management.accounts.Accounts;
import io.turnout.management.accounts.AccountsReader;
import io.turnout.management.accounts.AccountsWriter;
import io.turnout.management.accounts.Roster;
import io.turnout.management.json.Document;
import io.turnout.management.json.Fields;
import io.turnout.management.scan.Orders;
import io.turnout.management.scan.Scanner;
import io.turnout.management.scan.SortedScan;
import io.turnout.transport.common.BrokerLoop;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A server's users, virtual hosts, permissions and topology, to and from RabbitMQ's {@code definitions.json}. */
public final class Definitions {
    /** The release of RabbitMQ whose API and definitions these follow. Its tools choose what to ask for by it. */
    public static final String RABBITMQ_VERSION = "3.10.0";

    private static final System.Logger LOG = System.getLogger(Definitions.class.getName());
    private static final Duration TIMEOUT = Duration.ofMinutes(10);

    private final Engine engine;
    private final BrokerLoop loop;
    private final Accounts accounts;

    public Definitions(Engine engine, BrokerLoop loop, Accounts accounts) {
        this.engine = engine;
        this.loop = loop;
        this.accounts = accounts;
    }

    public Document export() {
        Roster roster = accounts.roster();
        List<String> hosts = hostNames().stream().sorted().toList();
        List<User> users = roster.users();
        return Document.of("rabbit_version", RABBITMQ_VERSION)
                .with("product_name", "Turnout")
                .with("users", users.stream().map(AccountsWriter::user).toList())
                .with(
                        "vhosts",
                        hosts.stream()
                                .map(host -> AccountsWriter.host(roster, host))
                                .toList())
                .with(
                        "permissions",
                        users.stream()
                                .flatMap(user -> AccountsWriter.permissions(user, hosts))
                                .toList())
                .with(
                        "topic_permissions",
                        users.stream()
                                .flatMap(user -> AccountsWriter.topicPermissions(user, hosts))
                                .toList())
                .with("global_parameters", List.of())
                .withAll(topology(hosts, json -> json));
    }

    /** Exports one virtual host's topology, without its name, so that it can be imported into another. */
    public Document export(String virtualHost) {
        return Document.of("rabbit_version", RABBITMQ_VERSION).withAll(topology(List.of(virtualHost), json -> {
            json.remove("vhost");
            return json;
        }));
    }

    /**
     * Adds what definitions list, and returns a line for each thing that had no effect. With a virtual host, it takes
     * only topology, and puts all of it there.
     *
     * @throws IllegalArgumentException if they are refused, and then nothing has changed
     */
    public List<String> apply(Fields definitions, @Nullable String virtualHost) throws IOException {
        Sections.check(definitions, virtualHost != null);
        List<String> warnings = new ArrayList<>();
        commit(definitions, warnings, roster -> merge(definitions, virtualHost, roster, warnings));
        return warnings;
    }

    /** Runs an import as one change to the accounts, waits until all of it is on disk, and logs its warnings. */
    void commit(Fields definitions, List<String> warnings, Consumer<Roster> edit) throws IOException {
        accounts.change(roster -> {
            edit.accept(roster);
            return roster;
        });
        UserSession.awaitSync(loop);
        for (Fields user : definitions.objects("users")) {
            user.words("tags").stream()
                    .filter(tag -> !User.TAGS.contains(tag))
                    .forEach(tag ->
                            warnings.add("the tag '" + tag + "' gives the user '" + user.text("name") + "' no rights"));
        }
        warnings.forEach(warning -> LOG.log(WARNING, "importing definitions: {0}", PeerText.forLog(warning)));
    }

    void merge(Fields definitions, @Nullable String virtualHost, Roster roster, List<String> warnings) {
        AccountsReader.merge(definitions, roster, hostNames()::contains)
                .forEach(user -> warnings.add("the user '" + user + "' stays as the config file sets it"));
        BrokerLoop.await(loop.submit(broker -> declare(broker, definitions, virtualHost, roster)), TIMEOUT)
                .forEach(queue -> warnings.add("the queue '" + queue + "' is left out: a broker named it"));
    }

    /** Returns what each virtual host has. */
    Map<String, TopologySnapshot> layouts() {
        return hostNames().stream().collect(Collectors.toMap(host -> host, this::layoutOf));
    }

    private TopologySnapshot layoutOf(String virtualHost) {
        return loop.call(broker -> TopologySnapshot.of(broker.administration(), virtualHost));
    }

    private List<String> declare(Broker broker, Fields definitions, @Nullable String virtualHost, Roster roster) {
        List<String> added = new ArrayList<>(roster.virtualHosts());
        added.removeAll(hostNames());
        try {
            added.forEach(engine::virtualHost);
            return new TopologyImport(broker, virtualHost).run(definitions);
        } catch (RuntimeException e) {
            added.forEach(broker.administration()::deleteVirtualHost);
            throw e;
        }
    }

    private Set<String> hostNames() {
        return engine.virtualHosts().stream().map(VirtualHost::name).collect(Collectors.toSet());
    }

    /**
     * Leaves out what every virtual host has, and the queues that belong to a connection or were named by the broker.
     * The lists are read as the answer is sent. Bindings come last, so that both ends of each are in the others.
     */
    private Document topology(List<String> hosts, UnaryOperator<Document> finish) {
        Scanner scanner = new Scanner(loop);
        Map<String, Supplier<Scan<BindingInfo>>> present = hosts.stream()
                .collect(Collectors.toMap(
                        host -> host,
                        host -> loop.call(broker -> broker.administration().presentBindings(host))));
        Stream<QueueInfo> queues = SortedScan.of(
                () -> scanner.in(hosts, Administration::queues)
                        .filter(queue -> queue.owner() == null && !queue.name().startsWith(RESERVED)),
                Orders.QUEUES,
                Long.MAX_VALUE);
        Stream<ExchangeInfo> exchanges = SortedScan.of(
                () -> scanner.in(hosts, Administration::exchanges)
                        .filter(exchange ->
                                !exchange.name().isEmpty() && !exchange.name().startsWith(RESERVED)),
                Orders.EXCHANGES,
                Long.MAX_VALUE);
        Stream<BindingInfo> bindings = SortedScan.of(
                () -> scanner.all(broker -> Scan.of(present.values()).flatMap(Supplier::get))
                        .filter(binding ->
                                !(binding.toQueue() && binding.destination().startsWith(RESERVED))),
                Orders.BINDINGS,
                Long.MAX_VALUE);
        return Document.of("parameters", List.of())
                .with("policies", List.of())
                .with("queues", queues.map(TopologyJson::of).map(finish))
                .with("exchanges", exchanges.map(TopologyJson::of).map(finish))
                .with("bindings", bindings.map(TopologyJson::of).map(finish));
    }
}
