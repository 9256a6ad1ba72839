package io.turnout.benchmarks.start;

import io.turnout.benchmarks.Row;
import io.turnout.benchmarks.load.Generator;
import io.turnout.benchmarks.load.Load;
import io.turnout.benchmarks.load.Protocol;
import io.turnout.testkit.TestServer;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Warmup;

/** The second test server of a JVM: it starts, takes a subscription, and closes. The warm-up is the first. */
@Row(name = "A second testkit server, started, subscribed to and closed", atMostNanos = 50e6, allocates = true)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(3)
@Warmup(iterations = 1)
@Measurement(iterations = 1)
public class TestkitBenchmark {
    @Benchmark
    public void turnout() throws IOException {
        try (TestServer server = TestServer.start()) {
            new Generator(Protocol.AMQP, server.amqpPort(), Load.PLAIN).close();
        }
    }
}
