package io.turnout.transport.common;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.broker.spi.MemoryBudget;
import io.turnout.engine.Engine;
import io.turnout.engine.Publisher;
import io.turnout.journal.Journal;
import io.turnout.transport.common.connection.ConnectionCountLimit;
import io.turnout.transport.common.connection.PendingLogins;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WireServerTest {
    private static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    private static final String KIB = "x".repeat(1024);

    private final Engine engine = Engine.builder().ringSize(1024).start();
    private final WireServer.Builder builder = WireServer.builder(engine).listen(new LineProtocol(), ANY_PORT);
    private final List<Socket> sockets = new ArrayList<>();
    private WireServer server;

    @AfterEach
    void close() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
        engine.close();
    }

    @Test
    void anInProcessPublisherWakesTheLoop() throws IOException {
        Caller caller = call().sync("login", "declare q", "consume q");
        Publisher publisher = engine.publisher(engine.exchange(""));
        for (int i = 0; i < 200; i++) {
            publisher.publish("q", ("event" + i).getBytes(UTF_8));
            assertThat(caller.line()).isEqualTo("event" + i);
        }
    }

    @Test
    void inputIsJoinedAcrossReads() throws IOException {
        String large = KIB.repeat(3000);
        assertThat(call().send("login", "echo " + large).line()).isEqualTo(large);
    }

    @Test
    void theLastWordsArriveEvenWithInputUnread() throws IOException {
        Caller caller = call().send("bye", KIB.repeat(500));
        assertThat(caller.line()).isEqualTo("bye");
        assertThat(caller.line()).isNull();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anErrorEndsTheServerAndIsReported(boolean inHook, @TempDir Path directory) throws Exception {
        Error error = new InternalError("as this test intends");
        Journal journal = Journal.attach(engine, directory);
        builder.journal(journal).messageHook(publication -> {
            throw error;
        });
        Caller bystander = call().sync("login", "declare q");
        InetSocketAddress address = server.address(LineProtocol.NAME);

        if (inHook) {
            call().send("login", "publish q a");
        } else {
            var unused = server.loop().submit(broker -> {
                throw error;
            });
        }
        assertThat(server.whenFailed().get()).isSameAs(error);
        assertThat(bystander.line()).isNull();
        assertThatThrownBy(() -> new Socket(address.getAddress(), address.getPort()).close())
                .isInstanceOf(ConnectException.class);

        long unqueued = engine.publisher(engine.exchange("")).publish("q", new byte[1]);
        assertThatThrownBy(() -> journal.awaitSynced(unqueued)).hasRootCause(error);
    }

    @Test
    void aConnectionThatThrowsIsClosedAlone() throws IOException {
        Caller bystander = call().sync("login");
        assertThat(call().send("nonsense").line()).isNull();
        bystander.sync();
    }

    @Test
    void aPeerMustLogInInTime() throws IOException {
        builder.handshakeTimeout(Duration.ofSeconds(1));
        Caller prompt = call().sync("login");
        assertThat(call().line()).isNull();
        prompt.sync();
    }

    @Test
    void aQuietServerBeatsAndASilentPeerIsDropped() throws IOException {
        assertThat(call().send("login", "beat 20 0").line()).isEqualTo("beat");
        assertThat(call().send("login", "beat 0 50").line()).isNull();
    }

    @Test
    void aConsumerThatNeverReadsStallsNobodyAndLosesNothing() throws IOException {
        Caller stalled = call().sync("login", "declare slow", "consume slow");
        Caller lively = call().sync("login", "declare fast", "consume fast");
        Caller publisher = call().sync("login");
        int count = 20_000;
        for (int i = 0; i < count; i++) {
            publisher.send("publish slow " + i + KIB);
        }
        publisher.send("publish fast through");
        assertThat(lively.line()).isEqualTo("through");
        for (int i = 0; i < count; i++) {
            assertThat(stalled.line()).isEqualTo(i + KIB);
        }
    }

    @Test
    void aClientIsStillReadFromWhileALargeDeliveryWaitsForIt() throws IOException {
        Caller watcher = call().sync("login", "declare results", "consume results");
        Caller worker = call().sync("login", "declare jobs", "consume jobs");
        engine.publisher(engine.exchange("")).publish("jobs", KIB.repeat(16_000).getBytes(UTF_8));
        assertThat(worker.in.read()).isEqualTo('x');
        for (int i = 0; i < 3; i++) {
            worker.send("publish results " + i);
            assertThat(watcher.line()).isEqualTo(String.valueOf(i));
        }
    }

    @Test
    void aStrangerMaySendLittle() throws IOException {
        builder.handshakeTimeout(Duration.ofHours(1));
        Caller stranger = call();
        stranger.socket.getOutputStream().write(new byte[PendingLogins.MOST_BYTES + 1]);
        assertThat(stranger.line()).isNull();

        String large = KIB.repeat(100);
        assertThat(call().send("login", "echo " + large).line()).isEqualTo(large);
    }

    @Test
    void strangersTogetherHoldLittleAndKeepNobodyOut() throws IOException {
        builder.handshakeTimeout(Duration.ofHours(1)).memoryLimitBytes(1 << 20);
        Caller oldest = call();
        assertThat(oldest.send("echo here").line()).isEqualTo("here");
        for (int i = 0; i < 600; i++) {
            call().socket.getOutputStream().write(new byte[PendingLogins.MOST_BYTES]);
        }
        assertThat(oldest.line()).isNull();
        call().sync("login");
    }

    @Test
    void theOldestStrangerMakesRoomForANewOne() throws IOException {
        builder.handshakeTimeout(Duration.ofHours(1)).maxPendingLogins(2);
        Caller member = call().sync("login");
        Caller oldest = call();
        assertThat(oldest.send("echo here").line()).isEqualTo("here");
        Caller younger = call();
        call().sync("login");
        assertThat(oldest.line()).isNull();
        younger.sync("login");
        member.sync();
    }

    @Test
    void aPublisherIsBlockedUntilAConsumerFreesMemory() throws IOException {
        builder.memoryLimitBytes(1 << 20);
        Caller publisher = call().sync("login", "declare q");
        int count = 5000;
        CompletableFuture<?> sending = CompletableFuture.runAsync(
                () -> IntStream.range(0, count).forEach(i -> publisher.send("publish q " + i + KIB)));
        assertThat(publisher.line()).isEqualTo("blocked: low on memory");
        Caller consumer = call().send("login", "consume q");
        for (int i = 0; i < count; i++) {
            assertThat(consumer.line()).isEqualTo(i + KIB);
        }
        assertThat(publisher.line()).isEqualTo("unblocked");
        sending.join();
    }

    @Test
    void aConnectionThatFailsAsItIsUnblockedIsClosedAlone() throws IOException {
        builder.memoryLimitBytes(1 << 20);
        String large = KIB.repeat(1100);
        Caller publisher = call().sync("login", "fragile", "declare q", "publish q " + large);
        assertThat(publisher.send("publish q more").line()).isEqualTo("blocked: low on memory");
        Caller consumer = call().send("login", "consume q");
        assertThat(consumer.line()).isEqualTo(large);
        assertThat(consumer.line()).isEqualTo("more");
        assertThat(publisher.line()).isNull();
        consumer.sync();
    }

    @Test
    void theEngineClosesThoughQueuesHoldItsPublishersBack() throws IOException {
        builder.memoryLimitBytes(1 << 20);
        call().sync("login", "declare q");
        Publisher publisher = engine.publisher(engine.exchange(""));
        for (int i = 0; i < 4; i++) {
            publisher.publish("q", new byte[1 << 20]);
        }
        IntStream.range(0, 600).forEach(i -> publisher.publish("q", new byte[0]));
        try {
            assertThat(CompletableFuture.runAsync(engine::close)).succeedsWithin(Duration.ofSeconds(60));
        } finally {
            server.close();
        }
    }

    @Test
    void aFullRingHoldsPublishersBackButNotOtherRequests() throws IOException, InterruptedException {
        CountDownLatch entered = new CountDownLatch(1);
        CountDownLatch released = new CountDownLatch(1);
        engine.subscribe("stall", event -> {
            entered.countDown();
            released.await();
        });
        Caller consumer = call().sync("login", "declare q", "consume q");
        Caller publisher = call().sync("login");
        engine.publisher().publish("stall", new byte[0]);
        entered.await();
        int count = 5000;
        CompletableFuture<?> sending = CompletableFuture.runAsync(
                () -> IntStream.range(0, count).forEach(i -> publisher.send("publish q " + i)));
        for (int i = 0; i < count; i++) {
            assertThat(consumer.line()).isEqualTo(String.valueOf(i));
            if (i == 500) {
                assertThat(call().send("echo alive").line()).isEqualTo("alive");
                released.countDown();
            }
        }
        sending.join();
    }

    @Test
    void closingTheEngineDeliversWhatWasPublishedAndSaysGoodbye() throws IOException {
        Caller caller = call().sync("login", "declare q", "consume q");
        engine.publisher(engine.exchange("")).publish("q", "last".getBytes(UTF_8));
        engine.close();
        assertThat(caller.in.lines()).containsExactly("last", "shutdown");
        server.close();
    }

    @Test
    void aClosingEngineWaitsForWhatTheLoopIsPublishing() throws IOException {
        Thread closer = new Thread(engine::close);
        builder.messageHook(message -> {
            closer.start();
            while (Stream.of(closer.getStackTrace())
                    .noneMatch(call -> call.getClassName().endsWith("ServerLoop"))) {
                Thread.onSpinWait();
            }
            return true;
        });
        Caller caller = call().sync("login", "declare q", "consume q").send("publish q last");
        assertThat(caller.in.lines()).containsExactly("last", "shutdown");
    }

    @Test
    void aLoopThatWaitsForAStuckHandlerDoesNotUndoADeadline() throws IOException, InterruptedException {
        CountDownLatch bothStuck = new CountDownLatch(2);
        CompletableFuture<Boolean> interrupted = new CompletableFuture<>();
        engine.subscribe("stall", event -> {
            try {
                bothStuck.countDown();
                Thread.sleep(Long.MAX_VALUE);
            } catch (InterruptedException e) {
                interrupted.complete(true);
            }
        });
        builder.messageHook(message -> {
            bothStuck.countDown();
            return !interrupted.join();
        });
        call().sync("login").send("publish q stuck");
        engine.publisher().publish("stall", new byte[0]);
        bothStuck.await();
        assertThat(engine.close(Duration.ZERO)).isFalse();
    }

    @Test
    void aConnectionOverTheLimitIsClosedUntilAnotherLeaves() throws IOException {
        builder.maxConnections(2);
        Caller first = call().sync("login");
        Caller second = call().sync("login");
        assertThat(call().line()).isNull();
        assertThat(second.send("nonsense").line()).isNull();
        first.sync().sync();
        call().sync("login");
    }

    @Test
    void theDefaultLimitLeavesDescriptorsForFiles() throws IOException {
        assertThat(Stream.of(1024, 20_000, 1 << 20).map(ConnectionCountLimit::defaultLimit))
                .containsExactly(512, 18_976, 100_000);
        for (int i = 0; i < 40; i++) {
            call().sync("login");
        }
    }

    @Test
    void stalledConsumersTogetherHoldLittleAndAReaderIsServed() throws IOException {
        builder.memoryLimitBytes(160 << 20);
        String large = KIB.repeat(16_000);
        Publisher publisher = engine.publisher(engine.exchange(""));
        List<Caller> stalled = new ArrayList<>();
        for (int i = 0; i < 9; i++) {
            stalled.add(call().sync("login", "declare q" + i, "consume q" + i));
        }
        Caller reader = call().sync("login", "declare read", "consume read");
        for (int i = 0; i < stalled.size(); i++) {
            publisher.publish("q" + i, large.getBytes(UTF_8));
            assertThat(stalled.get(i).in.read()).isEqualTo('x');
        }
        publisher.publish("read", large.getBytes(UTF_8));
        assertThat(reader.line().length()).isEqualTo(large.length());
        int whole = 0;
        for (Caller caller : stalled) {
            whole += caller.line().length() == large.length() - 1 ? 1 : 0;
        }
        assertThat(whole).isBetween(4, 8);
    }

    @Test
    void largeMessagesThatDoNotFitAtOnceAreReadInTurnAndAllIsGivenBack() throws IOException {
        builder.memoryLimitBytes(1 << 20);
        String line = "publish nowhere " + KIB.repeat(7000);
        List<Caller> callers = new ArrayList<>();
        for (int i = 0; i < 16; i++) {
            callers.add(call().sync("login"));
        }
        ExecutorService senders = Executors.newCachedThreadPool();
        try {
            callers.forEach(caller -> senders.execute(() -> caller.send(line, "sync")));
            for (Caller caller : callers) {
                assertThat(caller.line()).isEqualTo("synced");
            }
        } finally {
            senders.shutdown();
        }
        MemoryBudget memory = server.loop().memory();
        assertThat(memory.connections.usedBytes()).isPositive();
        server.close();
        assertThat(List.of(memory.input, memory.output, memory.connections, memory.logins))
                .allMatch(account -> account.usedBytes() == 0);
    }

    @Test
    void aPortInUseIsOnePlainLine() {
        InetSocketAddress taken = builder.start().address(LineProtocol.NAME);
        assertThatThrownBy(() -> WireServer.builder(engine)
                        .listen(new LineProtocol(), taken)
                        .start())
                .isInstanceOf(UncheckedIOException.class)
                .hasMessageMatching("cannot listen for lines on .*:" + taken.getPort() + ": Address already in use");
    }

    @Test
    void theIpv4WildcardOpensNoIpv6Address() {
        try (WireServer wide = WireServer.builder(engine)
                .listen(new LineProtocol(), new InetSocketAddress("0.0.0.0", 0))
                .start()) {
            assertThat(wide.address(LineProtocol.NAME).getAddress().getHostAddress())
                    .isEqualTo("0.0.0.0");
        }
    }

    private Caller call() throws IOException {
        server = server != null ? server : builder.start();
        InetSocketAddress address = server.address(LineProtocol.NAME);
        Socket socket = new Socket(address.getAddress(), address.getPort());
        socket.setSoTimeout(60_000);
        sockets.add(socket);
        return new Caller(socket, new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)));
    }

    private record Caller(Socket socket, BufferedReader in) {
        Caller send(String... lines) {
            try {
                socket.getOutputStream().write((String.join("\n", lines) + "\n").getBytes(UTF_8));
                return this;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        Caller sync(String... lines) throws IOException {
            Stream.of(lines).forEach(this::send);
            assertThat(send("sync").line()).isEqualTo("synced");
            return this;
        }

        String line() throws IOException {
            return in.readLine();
        }
    }
}
