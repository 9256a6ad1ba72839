package io.turnout.transport.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.testsupport.Program;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Debian's Python and C clients, unchanged. */
@Tag("interop")
class OutsideClientsTest {
    @AutoClose
    private final TestServer server = new TestServer();

    @Test
    void pikaTalksToItselfToAmqpToolsAndToTheEngine() throws Exception {
        BlockingQueue<String> inProcess = new LinkedBlockingQueue<>();
        server.engine.subscribe(
                "pika.out",
                event -> inProcess.add(event.body() + " " + event.headers().getLong("big", 0)));

        try (Program pika = python("pika_client.py")) {
            pika.awaitLine("ready");
            tool("amqp-publish", "--exchange=amq.topic", "--routing-key=pika.in", "--body=from C")
                    .output();

            assertThat(pika.output().lines())
                    .containsExactly("returned 312", "pika.out intact: True", "ready", "pika.in from C");
        }
        assertThat(Contract.next(inProcess)).isEqualTo("Þórður " + (1L << 40));
    }

    @Test
    void amqpToolsDeclareGetConsumeAndDelete() {
        assertThat(tool("amqp-declare-queue", "--queue=c").output()).isEqualTo("c\n");
        String large = "x".repeat(300_000);
        tool("amqp-publish", "--routing-key=c").input(large).output();
        assertThat(tool("amqp-get", "--queue=c").output()).isEqualTo(large);

        tool("amqp-publish", "--routing-key=c", "--line-buffered")
                .input("one\ntwo\nthree\n")
                .output();
        assertThat(tool("amqp-consume", "--queue=c", "--count=2", "cat").output())
                .isEqualTo("one\ntwo\n");
        assertThat(tool("amqp-delete-queue", "--queue=c").output()).isEqualTo("1\n");
    }

    @Test
    void aioPika() {
        assertThat(python("aio_pika_client.py").output().lines()).containsExactly("sum 19900", "product 42");
    }

    @Test
    void kombu() {
        assertThat(python("kombu_client.py").output()).isEqualTo("[7, 4, 1]\n");
    }

    @Test
    void aCeleryWorkerRunsTasksPastDelayedOnes() {
        try (Program worker = Program.python(getClass(), "celery_app.py", server.port(), "worker")) {
            worker.awaitLine("proof@test ready");

            assertThat(Program.python(getClass(), "celery_app.py", server.port(), "client")
                            .output()
                            .lines())
                    .containsExactly("sum 5", "chain 12", "retries 2", "ping [{'proof@test': {'ok': 'pong'}}]");
        }
    }

    private Program python(String script) {
        return Program.python(getClass(), script, server.port());
    }

    private Program tool(String name, String... arguments) {
        ProcessBuilder command = new ProcessBuilder(name, "--url=amqp://127.0.0.1:" + server.port());
        command.command().addAll(List.of(arguments));
        return Program.start(command);
    }
}
