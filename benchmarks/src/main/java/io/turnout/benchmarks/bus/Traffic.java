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
@Warmup(iterations = 6, time = 1)
@Measurement(iterations = 2, time = 1)
@OperationsPerInvocation(Traffic.BATCH)
public abstract class Traffic {
    static final int BATCH = 1_000;
    static final int WINDOW = 5;
    static final int PREFETCH = 2_048;
    static final String KEY = "psim.event.CAM.17.MD_START";
    static final String PATTERN = "psim.event.#";
    static final byte[] BODY = new byte[64];

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private final Semaphore room = new Semaphore(WINDOW);
    private @Nullable Sender sender;
    private long received;

    /** Sends one message. */
    interface Sender {
        void send() throws Exception;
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
        Sender connected = sender; // the field shares a cache line with the subscriber's count
        for (int i = 0; i < BATCH; i++) {
            connected.send();
        }
    }

    /** Counts a message, on the subscriber's thread. */
    final void onReceived() {
        if (++received % BATCH == 0) {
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
        Destination topic = Destination.topic(KEY);
        return () -> publisher.send(Message.of(topic, BODY));
    }
}
