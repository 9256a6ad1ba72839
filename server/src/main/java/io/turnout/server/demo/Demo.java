package io.turnout.server.demo;

import io.turnout.bus.BrokerConnection;
import io.turnout.bus.BusSettings;
import io.turnout.bus.Message;
import io.turnout.bus.Source;
import io.turnout.journal.Journal;
import io.turnout.server.Endpoint;
import io.turnout.server.ServerSettings;
import io.turnout.server.TurnoutServer;
import io.turnout.server.demo.Traffic.Cost;
import io.turnout.server.notation.Addresses;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Runs the demo on a server of its own, with default settings, free ports and a temporary journal. */
public final class Demo {
    private static final int WARMING_PASSES = 8;
    private static final int MEASURED_PASSES = 10;

    private final List<Message> flights = Flight.load();
    private final Checker everything = new Checker("in process", "#", flights);
    private final Checker fromSanFrancisco = new Checker("in process", "flight.SFO.#", flights);
    private final Checker veryLate = new Checker("AMQP", "flight.*.*.verylate", flights);
    private final Checker throughChicago = new Checker("STOMP", "#.ORD.#", flights);
    private final List<Checker> subscribers = List.of(everything, fromSanFrancisco, veryLate, throughChicago);
    private final Report report;

    private Demo(PrintWriter out) throws IOException {
        report = new Report(out);
    }

    /**
     * Prints each finding as it is made.
     *
     * @throws IllegalStateException if a subscriber or the replay gets anything but what it should
     */
    public static void run(PrintWriter out) throws IOException, InterruptedException {
        Path directory = Files.createTempDirectory("turnout-demo");
        ServerSettings settings = new ServerSettings()
                .data(directory)
                .listen(Endpoint.AMQP, Addresses.loopback(0))
                .listen(Endpoint.STOMP, Addresses.loopback(0));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(directory))); // for Ctrl-C
        try (TurnoutServer server = TurnoutServer.start(settings)) {
            new Demo(out).on(server);
        } finally {
            delete(directory);
        }
    }

    private static synchronized void delete(Path directory) {
        if (Files.notExists(directory)) {
            return;
        }
        try (Stream<Path> tree = Files.walk(directory)) {
            for (Path file : tree.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void on(TurnoutServer server) throws IOException, InterruptedException {
        report.introduce(flights.size(), server);
        server.engine().subscribe(everything.pattern, everything);
        server.engine().subscribe(fromSanFrancisco.pattern, fromSanFrancisco);
        Set<Thread> serverThreads = new HashSet<>(Thread.getAllStackTraces().keySet()); // no client has begun
        serverThreads.remove(Thread.currentThread());
        try (BrokerConnection publisher = connect(server, Endpoint.AMQP, everything);
                BrokerConnection amqp = connect(server, Endpoint.AMQP, veryLate);
                BrokerConnection stomp = connect(server, Endpoint.STOMP, throughChicago)) {
            amqp.subscribe(Source.topic(veryLate.pattern), veryLate::onMessage);
            stomp.subscribe(Source.topic(throughChicago.pattern), throughChicago::onMessage);
            Traffic traffic = new Traffic(flights, publisher, subscribers, serverThreads);
            Cost cold = traffic.stream(1);
            report.counts(subscribers);
            traffic.stream(WARMING_PASSES);
            report.throughput(cold, traffic.stream(MEASURED_PASSES));
            report.latencies(traffic.oneAtATime());
            replay(server.journal().orElseThrow(), traffic.sent());
        }
    }

    private static BrokerConnection connect(TurnoutServer server, Endpoint endpoint, Checker checker) {
        String address = endpoint.protocolName() + "://guest:guest@" + Addresses.format(server.address(endpoint));
        return BrokerConnection.open(
                BusSettings.of(address).withErrorHandler(error -> checker.fail("failed: " + error.getMessage())));
    }

    private void replay(Journal journal, long sent) throws InterruptedException {
        journal.sync();
        report.startReplay(sent);
        for (Checker subscriber : subscribers) {
            Checker replayed = subscriber.forReplay();
            long start = System.nanoTime();
            journal.replay().patterns(subscriber.pattern).run(replayed);
            double seconds = (System.nanoTime() - start) / 1e9;
            replayed.await(subscriber.received());
            report.replayed(subscriber, replayed.received(), seconds);
        }
        report.conclude();
    }
}
