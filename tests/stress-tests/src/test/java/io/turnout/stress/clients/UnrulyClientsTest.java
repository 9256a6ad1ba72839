package io.turnout.stress.clients;

import static io.turnout.stress.Length.quickOrLong;
import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.stress.Length;
import java.io.IOException;
import java.net.SocketException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** One server lives through all of these, serves a bystander throughout, and gets its sockets back after each. */
class UnrulyClientsTest {
    private static final int KIB = 1024;
    private static final int MIB = KIB * KIB;

    /** The journal opens a few as it rolls and reads back. */
    private static final int SPARE_FILES = 12;

    /** The test's own clients share the cores with the server, and its heap is small, so this is more than the benchmark allows. */
    private static final Duration PATIENCE = Duration.ofMillis(250);

    private static ChildServer server;
    private static Footprint idle;

    private final SplittableRandom random = new SplittableRandom(7);
    private final List<Peer> peers = new ArrayList<>();
    private Bystander bystander;

    @BeforeAll
    static void startServer(@TempDir Path directory) throws IOException {
        server = new ChildServer(directory, "1 GiB");
        idle = server.measure();
    }

    @AfterAll
    static void stopServer() throws IOException {
        server.close();
    }

    @BeforeEach
    void startBystander() throws IOException {
        bystander = new Bystander(server);
    }

    @AfterEach
    void checkBystanderAndLeave(TestInfo test) throws Exception {
        Duration longestWait;
        try {
            longestWait = bystander.stop();
            System.out.println(test.getDisplayName() + ": longest wait " + longestWait + ", " + server.measure());
        } finally {
            for (Peer peer : peers) {
                peer.close();
            }
        }
        if (Length.LONG) { // the quick run may share its machine
            assertThat(longestWait).isLessThan(PATIENCE);
        }
        for (int attempt = 0; server.measure().files() > idle.files() + SPARE_FILES; attempt++) {
            assertThat(attempt)
                    .as("looks at sockets that the server still has open")
                    .isLessThan(100);
        }
    }

    @Test
    void thousandsOfSubscribersEachGetABurst() throws IOException {
        for (int i = 0; i < quickOrLong(1000, 10_000); i++) {
            keep(server.dial(Dialect.number(i))).logIn().subscribe("crowd.#", false);
        }
        byte[] body = body(KIB);
        byte[][] burst = Stream.generate(() -> Dialect.AMQP.publication("crowd.news", body))
                .limit(quickOrLong(10, 30))
                .toArray(byte[][]::new);
        try (Peer publisher = server.dial(Dialect.AMQP).logIn().send(Dialect.join(burst))) {
            for (Peer peer : peers) {
                for (int i = 0; i < burst.length; i++) {
                    assertThat(peer.readBody()).isEqualTo(body);
                }
            }
        }
    }

    /** Each fills the kernel's buffers, and then would fill the server's memory. */
    static Stream<Arguments> deafCrowds() {
        return Stream.of(
                Arguments.of(quickOrLong(20, 300), 200, quickOrLong(5000, 20_000)),
                Arguments.of(quickOrLong(100, 200), MIB, 6),
                Arguments.of(quickOrLong(8, 30), 16 * MIB, 2));
    }

    @ParameterizedTest(name = "{0} never read {2} messages of {1} bytes")
    @MethodSource("deafCrowds")
    void clientsThatNeverRead(int count, int bodyBytes, int messages) throws IOException {
        for (int i = 0; i < count; i++) {
            keep(server.dialNarrow(Dialect.number(i))).logIn().subscribe("deaf", false);
        }
        Peer publisher = keep(server.dial(Dialect.AMQP)).logIn().subscribe("published", false);
        byte[] publication = publisher.dialect.publication("deaf", body(bodyBytes));
        for (int i = 0; i < messages; i++) {
            publisher.send(publication);
        }
        assertThat(publisher.publish("published", new byte[1]).readBody()).hasSize(1);
    }

    @Test
    void clientsThatReadAndNeverAcknowledge() throws IOException {
        List<Peer> hoarders = new ArrayList<>();
        for (Dialect dialect : Dialect.values()) {
            hoarders.add(keep(server.dial(dialect)).logIn().subscribe("hoard", true));
        }
        Peer publisher = keep(server.dial(Dialect.STOMP)).logIn();
        byte[] body = body(256 * KIB);
        for (int i = 0; i < quickOrLong(500, 2400); i++) { // past the queues' memory, or twice the whole heap
            publisher.publish("hoard", body);
            for (Peer hoarder : hoarders) {
                assertThat(hoarder.readBody()).hasSameSizeAs(body);
            }
        }
    }

    @Test
    void clientsThatSendAByteAtATimeAreUnderstood() throws IOException {
        byte[] body = body(100);
        List<byte[]> scripts = new ArrayList<>();
        for (int i = 0; i < quickOrLong(20, 500); i++) {
            Peer peer = keep(server.dial(Dialect.number(i)));
            scripts.add(session(peer.dialect, "dribble." + i, body));
        }
        int longest = scripts.stream().mapToInt(script -> script.length).max().orElseThrow();
        for (int at = 0; at < longest; at++) {
            for (int i = 0; i < peers.size(); i++) {
                if (at < scripts.get(i).length) {
                    peers.get(i).send(scripts.get(i), at, 1);
                }
            }
        }
        for (Peer peer : peers) {
            assertThat(peer.readBody()).isEqualTo(body);
        }
    }

    @Test
    void clientsThatNeverFinishLargeMessages() throws IOException {
        byte[] body = body(12 * MIB);
        for (int i = 0; i < quickOrLong(12, 60); i++) {
            Peer peer = keep(server.dial(Dialect.number(i))).logIn();
            byte[] publication = peer.dialect.publication("unfinished", body);
            try {
                peer.send(publication, 0, publication.length - 100);
            } catch (SocketException dropped) {
                // The server may drop any of them.
            }
        }
        Peer honest = keep(server.dial(Dialect.AMQP)).logIn().subscribe("finished", false);
        assertThat(honest.publish("finished", body).readBody()).isEqualTo(body);
    }

    @Test
    void clientsThatVanishAtAnyByte() throws IOException {
        for (int i = 0; i < quickOrLong(500, 20_000); i++) {
            try (Peer peer = server.dial(Dialect.number(i))) {
                byte[] script = session(peer.dialect, "vanish", body(i % 10 < 8 ? 100 : 300 * KIB));
                peer.send(script, 0, random.nextInt(script.length + 1));
            }
        }
    }

    private static byte[] session(Dialect dialect, String key, byte[] body) {
        return Dialect.join(dialect.login(), dialect.subscription(key, true), dialect.publication(key, body));
    }

    private Peer keep(Peer peer) {
        peers.add(peer);
        return peer;
    }

    private byte[] body(int length) {
        byte[] body = new byte[length];
        random.nextBytes(body);
        return body;
    }
}
