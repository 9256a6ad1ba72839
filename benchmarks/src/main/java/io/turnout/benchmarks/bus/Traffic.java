package io.turnout.benchmarks.bus;

import io.turnout.bus.BrokerConnection;
import io.turnout.bus.Destination;
import io.turnout.bus.Message;
import io.turnout.bus.Source;
import io.turnout.engine.Engine;
import io.turnout.transport.common.Protocol;
import io.turnout.transport.common.WireServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** One publisher and one subscriber, each with its own connection, and at most five batches on their way. */
@State(Scope.Benchmark)
@Fork(1)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 2, time = 1)
@OperationsPerInvocation(Traffic.BATCH)
public abstract class Traffic {
    static final int BATCH = 1_000;
    static final int WINDOW = 5;
    static final int PREFETCH = 2_048;
    static final String[] KEYS = IntStream.range(0, 100)
            .mapToObj(i -> "psim.event.CAM." + i + ".MD_START")
            .toArray(String[]::new);
    static final String PATTERN = "psim.event.#";
    static final byte[] BODY = new byte[64];

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private final Semaphore room = new Semaphore(WINDOW);
    private @Nullable Sender sender;
    /** Its count is in the middle, so that the publisher's reads share no cache line with it. */
    private final long[] received = new long[33];

    /** Sends one message, under the key of this number. */
    interface Sender {
        void send(int key) throws Exception;

        /** Ends a batch. */
        default void flush() throws Exception {}
    }

    @TearDown
    public void closeAll() throws Exception {
        room.acquire(WINDOW);
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }

    /** Sends a batch. The first call, which is in the warm-up, connects. */
    final void sendBatch(Callable<Sender> connect) throws Exception {
        if (sender == null) {
            sender = connect.call();
        }
        if (!room.tryAcquire(10, TimeUnit.SECONDS)) {
            throw new IllegalStateException("messages were lost");
        }
        Sender connected = sender;
        for (int i = 0; i < BATCH; i++) {
            connected.send(i % KEYS.length);
        }
        connected.flush();
    }

    /** Counts a message, on the subscriber's thread. */
    final void onReceived() {
        if (++received[16] % BATCH == 0) {
            room.release();
        }
    }

    final <T extends AutoCloseable> T own(T resource) {
        opened.push(resource);
        return resource;
    }

    /** Starts a Turnout server in this process, the broker that hides the least of a client's cost, and returns its port. */
    final int serve(Protocol protocol) {
        InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        return own(WireServer.builder(own(Engine.start()))
                        .listen(protocol, anyPort)
                        .start())
                .address(protocol.name())
                .getPort();
    }

    final Sender throughPlugin(String address) {
        own(BrokerConnection.open(address)).subscribe(Source.topic(PATTERN), message -> onReceived());
        BrokerConnection publisher = own(BrokerConnection.open(address));
        Destination[] topics = Stream.of(KEYS).map(Destination::topic).toArray(Destination[]::new);
        return key -> publisher.send(Message.of(topics[key], BODY));
    }
}
