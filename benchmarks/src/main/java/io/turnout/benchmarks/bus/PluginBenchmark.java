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
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** The same {@link Traffic} through a plugin, and through its bus's bare client. */
@State(Scope.Benchmark)
@Fork(1)
@Warmup(iterations = 5, time = 1)
@Measurement(iterations = 3, time = 1)
@OperationsPerInvocation(Traffic.BATCH)
@SuppressWarnings("NullAway.Init") // JMH runs the set-up first
public abstract class PluginBenchmark {
    /** The plugins' default receive buffer. */
    static final int PREFETCH = 2_048;

    @Param
    public Shape shape;

    Traffic traffic;

    @Setup
    public void open() {
        traffic = new Traffic(shape);
    }

    @TearDown
    public void closeAll() throws Exception {
        traffic.close();
    }

    /** Starts a Turnout server in this process, the broker that hides the least of a client's cost, and returns its port. */
    final int serve(Protocol protocol) {
        InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        WireServer server = WireServer.builder(traffic.own(Engine.start()))
                .listen(protocol, anyPort)
                .start();
        return traffic.own(server).address(protocol.name()).getPort();
    }

    final Traffic.Sender throughPlugin(String address) {
        traffic.own(BrokerConnection.open(address))
                .subscribe(Source.topic(Traffic.PATTERN), message -> traffic.onReceived());
        BrokerConnection publisher = traffic.own(BrokerConnection.open(address));
        Destination[] topics = Stream.of(Traffic.KEYS).map(Destination::topic).toArray(Destination[]::new);
        return key -> publisher.send(Message.of(topics[key], traffic.body));
    }
}
