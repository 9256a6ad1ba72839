package io.turnout.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.lmax.disruptor.Sequence;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import io.turnout.engine.Engine;
import io.turnout.testsupport.Program;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.agrona.BitUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs each example in a JVM of its own. Those without a journal get no flag, and must print no warning. */
class ExamplesTest {
    @TempDir
    Path directory;

    @Test
    void theReadmesExampleNeedsOnlyTheEngineAndItsTwoLibraries() throws IOException, URISyntaxException {
        String readme = Files.readString(Path.of("../README.md"));
        int start = readme.indexOf("```java\n") + "```java\n".length();
        Path source = Files.writeString(
                directory.resolve("Readme.java"),
                "import io.turnout.engine.*; class Readme { public static void main(String[] args) {\n"
                        + readme.substring(start, readme.indexOf("```", start)) + "}}");
        StringJoiner classPath = new StringJoiner(File.pathSeparator);
        for (Class<?> type : List.of(Engine.class, Sequence.class, BitUtil.class)) {
            classPath.add(Path.of(type.getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI())
                    .toString());
        }
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        assertThat(Program.start(java, "-cp", classPath, source).result())
                .isEqualTo(new Program.Result(0, "flight.SFO.JFK.late: 40 minutes\n", ""));
    }

    @Test
    void marketData() {
        Program.Result result = Program.java(MarketData.class.getName()).result();
        assertThat(result.stderr()).isEmpty();
        assertThat(result.stdout())
                .contains("saw 500000 quotes, the highest 999997")
                .containsPattern("skipped 9\\d{5}")
                .contains("{EURUSD=999996, USDJPY=999997, XAG=999999, XAU=999998}");
    }

    @Test
    void requestReply() {
        Program.Result result = Program.java(RequestReply.class.getName()).result();
        assertThat(result.stderr()).isEmpty();
        assertThat(result.stdout()).contains("Tea costs 2.50", "TimeoutException: no reply to 'price.cocoa'");
    }

    @Test
    void rebuildState() {
        assertThat(withJournal(RebuildState.class).output()).isEqualTo("Balances: {rent=100, travel=30}\n");
        assertThat(withJournal(RebuildState.class).output()).isEqualTo("Balances: {rent=200, travel=60}\n");
    }

    @Test
    void embeddedService() throws Exception {
        try (Program service = withJournal(EmbeddedService.class)) {
            ConnectionFactory factory = new ConnectionFactory();
            factory.setHost("127.0.0.1");
            factory.setPort(port(service, "AMQP port "));
            try (Connection amqp = factory.newConnection();
                    Socket stomp = new Socket(InetAddress.getLoopbackAddress(), port(service, "STOMP port "))) {
                Channel channel = amqp.createChannel();
                String queue = channel.queueDeclare().getQueue();
                channel.queueBind(queue, "amq.topic", "shipped.#");
                CompletableFuture<byte[]> shipped = new CompletableFuture<>();
                channel.basicConsume(queue, true, (tag, message) -> shipped.complete(message.getBody()), tag -> {});
                String frames = "CONNECT\naccept-version:1.2\nhost:/\nlogin:guest\npasscode:guest\n\n\0"
                        + "SEND\ndestination:/topic/order.7\n\ntea\0";
                stomp.getOutputStream().write(frames.getBytes(UTF_8));
                assertThat(shipped.get()).asString(UTF_8).isEqualTo("tea");
            }
            assertThat(service.input("").output()).endsWith("Recorded order.7\nRecorded shipped.7\n");
        }
    }

    private Program withJournal(Class<?> example) {
        return Program.java(Stream.concat(
                        Stream.of(System.getProperty("chronicle.flags").split(" ")),
                        Stream.of(example.getName(), directory.resolve("journal")))
                .toArray());
    }

    private static int port(Program service, String label) {
        return Integer.parseInt(service.awaitLine(label).substring(label.length()));
    }
}
