package io.turnout.bridge;

import static io.turnout.bridge.Site.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.engine.Engine;
import io.turnout.engine.ExchangeType;
import io.turnout.journal.Journal;
import io.turnout.testsupport.Cable;
import io.turnout.transport.amqp.Amqp;
import io.turnout.transport.common.WireServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a journal with a limit keeps for a bridge that cannot send. */
class OutageRetentionTest {
    private static final int LIMIT = 4 << 20;
    private static final byte[] UPLOAD = new byte[100_000];

    @TempDir
    Path directory;

    @AutoClose
    private Site hub;

    @AutoClose
    private Cable cable;

    @BeforeEach
    void startHub() throws IOException {
        hub = new Site(directory.resolve("hub"));
        WireServer server = WireServer.builder(hub.engine)
                .listen(Amqp.protocol(), new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .start();
        cable = new Cable(server.address("amqp").getPort());
    }

    @Test
    void nothingIsKeptForABridgeThatNothingMatches() throws InterruptedException {
        cable.cut();
        try (Site site = sender()) {
            site.bridge(address(), bridge -> bridge.outbound("other.#"));
            publishAmongUploads(site, 0, 100);
            assertThat(spool()).doesNotExist();
        }
    }

    @Test
    void theFewEventsThatMatchOutliveTheirFilesAndGoFirst() throws InterruptedException {
        cable.cut();
        try (Site site = sender()) {
            site.bridge(address(), bridge -> bridge.outbound("n.#"));
            publishAmongUploads(site, 0, 100);
        }
        try (Site site = sender()) {
            Bridge bridge = site.bridge(address(), described -> described.outbound("n.#"));
            publishAmongUploads(site, 100, 200);
            cable.mend();
            hub.awaitAll(200);
            assertThat(hub.bodies).hasSize(200);

            cable.cut();
            eventually(() -> !bridge.isConnected());
            publishAmongUploads(site, 200, 300);
            cable.mend();
            hub.awaitAll(300);
            eventually(() -> spoolFiles().isEmpty());
        }
    }

    @Test
    void aBrokerThatRefusesEverythingKeepsNoMoreThanOneThatIsAway() throws InterruptedException {
        try (Site site = sender()) {
            site.bridge(address(), bridge -> bridge.outbound("n.#").remoteExchange("late"));
            publishAmongUploads(site, 0, 100);
            hub.engine.declareExchange("late", ExchangeType.TOPIC);
            long last = site.engine.publisher().publish("n.x", "100".getBytes(UTF_8));
            eventually(() -> site.journal.cursor("bridge.bridge").position() == last);

            List<String> arrived = new CopyOnWriteArrayList<>();
            hub.journal.replay().run(event -> arrived.add(event.body().toString()));
            assertThat(arrived.stream().distinct()).containsExactlyElementsOf(Site.numbers(101));
        }
    }

    @Test
    void aBrokerThatConfirmsNothingKeepsNoMoreThanOneThatIsAway() throws Exception {
        try (Site far = new Site(directory.resolve("far"));
                Served served = new Served(far);
                Site site = sender()) {
            eventually(site.bridge(served.address("amqp"), bridge -> bridge.outbound("n.#"))::isConnected);
            var held = served.holdServer();
            try {
                publishAmongUploads(site, 0, 100);
            } finally {
                held.release();
            }
            far.awaitAll(100);
        }
    }

    @Test
    void aDamagedSpoolIsNamedAndNotSkipped() throws Exception {
        cable.cut();
        try (Site site = sender()) {
            site.bridge(address(), bridge -> bridge.outbound("n.#"));
            publishAmongUploads(site, 0, 100);
            Path oldest = spoolFiles().get(0);
            byte[] whole = Files.readAllBytes(oldest);
            byte[] damaged = whole.clone();
            damaged[damaged.length - 5] ^= 1;
            Files.write(oldest, damaged);

            cable.mend();
            site.awaitError(oldest + " is damaged");
            assertThat(hub.bodies).isEmpty();
            Files.write(oldest, whole);
            hub.awaitAll(100);
        }
    }

    /** Publishes numbers, each after an upload that stays here, and waits until the journal is within its limit. */
    private static void publishAmongUploads(Site site, int from, int to) throws InterruptedException {
        for (int number = from; number < to; number++) {
            site.engine.publisher().publish("upload", UPLOAD);
            site.publish(number, number + 1);
        }
        site.journal.sync();
        eventually(() -> site.journal.info().bytes() <= LIMIT);
    }

    private Site sender() {
        return new Site(Journal.builder(directory.resolve("sender")).retainBytes(LIMIT), Engine.start());
    }

    private String address() {
        return "amqp://guest:guest@127.0.0.1:" + cable.port();
    }

    private Path spool() {
        return directory.resolve("sender/bridge.spool");
    }

    private List<Path> spoolFiles() throws IOException {
        try (Stream<Path> files = Files.list(spool())) {
            return files.filter(file -> !file.toString().endsWith(".new"))
                    .sorted()
                    .toList();
        }
    }
}
