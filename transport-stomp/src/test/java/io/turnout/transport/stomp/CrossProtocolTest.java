package io.turnout.transport.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.Delivery;
import io.turnout.engine.Event;
import io.turnout.engine.Publisher;
import io.turnout.testsupport.Program;
import io.turnout.transport.amqp.Amqp;
import io.turnout.transport.common.WireServer;
import io.turnout.transport.stomp.Peer.Frame;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CrossProtocolTest extends ServerFixture {
    private Connection connection;
    private Channel channel;

    @Override
    void configure(WireServer.Builder builder) {
        super.configure(builder.listen(Amqp.protocol(), ANY_PORT));
    }

    @BeforeEach
    void connect() throws IOException, TimeoutException {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setHost("127.0.0.1");
        factory.setPort(port("amqp"));
        connection = factory.newConnection();
        channel = connection.createChannel();
    }

    @AfterEach
    void disconnect() {
        connection.abort();
    }

    @Test
    void oneSendReachesAmqpAndInProcessSubscribersWithItsProperties() throws Exception {
        CompletableFuture<Event> inProcess = new CompletableFuture<>();
        engine.subscribe("a.#", event -> inProcess.complete(event.copy()));
        String queue = channel.queueDeclare().getQueue();
        channel.queueBind(queue, "amq.topic", "a.*");
        CompletableFuture<Delivery> overAmqp = firstOn(queue);

        client().send("/topic/a.b", "body", "persistent:true", "priority:3", "content-type:text/plain", "k:a\\cb");

        AMQP.BasicProperties properties = overAmqp.get(30, SECONDS).getProperties();
        assertThat(properties)
                .extracting("deliveryMode", "priority", "contentType")
                .containsExactly(2, 3, "text/plain");
        assertThat(properties.getHeaders()).hasToString("{k=a:b}");
        Event event = inProcess.get(30, SECONDS);
        assertThat(event.body()).hasToString("body");
        assertThat(event.properties().headers().getString("k")).isEqualTo("a:b");
    }

    @Test
    void anAmqpPublisherCannotForgeAHeaderOrAFrame() throws IOException {
        Peer peer = client().subscribe("1", "/exchange/amq.fanout");
        String forgery = "x\nforged:1\n\n\0ERROR\n\n";
        AMQP.BasicProperties properties = new AMQP.BasicProperties.Builder()
                .type(forgery)
                .headers(Map.of(forgery, forgery, "content-length", 0, "n", 7))
                .build();
        channel.basicPublish("amq.fanout", forgery, properties, "body".getBytes(UTF_8));

        Frame message = peer.message();
        String harmless = forgery.replace('\0', '\uFFFD');
        assertThat(message.body()).isEqualTo("body");
        assertThat(message.headers())
                .containsAllEntriesOf(Map.of("type", harmless, harmless, harmless, "n", "7"))
                .containsEntry("destination", "/exchange/amq.fanout/" + harmless)
                .doesNotContainKey("forged");
    }

    @ParameterizedTest
    @ValueSource(strings = {"amq.rabbitmq.reply-to", "", "replies"})
    void stompAnswersAnAmqpRequest(String replyQueue) throws Exception {
        Peer service = client().subscribe("1", "/queue/rpc");
        String replyTo = replyQueue.startsWith("amq.")
                ? replyQueue
                : channel.queueDeclare(replyQueue, false, true, true, null).getQueue();
        CompletableFuture<Delivery> reply = firstOn(replyTo);
        channel.basicPublish(
                "", "rpc", new AMQP.BasicProperties.Builder().replyTo(replyTo).build(), new byte[0]);

        service.send(service.message().header("reply-to"), "answer");
        assertThat(reply.get(30, SECONDS).getBody()).asString(UTF_8).isEqualTo("answer");
    }

    @Test
    void stompAnswersAnInProcessRequest() throws Exception {
        Peer service = client().subscribe("1", "/topic/rpc");
        CompletableFuture<Event> reply = engine.requester().request("rpc", new byte[0], Duration.ofSeconds(30));

        Frame request = service.message();
        service.send(request.header("reply-to"), "answer", "correlation-id:" + request.header("correlation-id"));
        assertThat(reply.get().body()).hasToString("answer");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/temp-queue/r", "/queue/r", "r"})
    void aHandlerAnswersAStompRequestAndLeavesNoQueueToFill(String replyTo) {
        Publisher replies = engine.publisher();
        engine.subscription("rpc")
                .exchange(engine.exchange(""))
                .start(request -> replies.replyTo(request).publish(request.body()));

        Peer caller = client().subscribe("1", replyTo).send("/queue/rpc", "echo", "reply-to:" + replyTo);
        assertThat(caller.message().body()).isEqualTo("echo");
        assertThat(caller.subscribe("2", "/queue/rpc").drain()).isEmpty();
    }

    @Tag("interop")
    @ParameterizedTest
    @ValueSource(strings = {"/temp-queue/r", "/queue/r"})
    void pikaAnswersAStompRequest(String replyTo) {
        Peer caller = client().subscribe("1", replyTo);
        caller.send("/queue/rpc", "ask", "reply-to:" + replyTo, "correlation-id:7", "k:v");
        Program.python(getClass(), "pika_service.py", port("amqp")).output();

        Frame reply = caller.message();
        assertThat(reply.body()).isEqualTo("ASK");
        assertThat(reply.headers()).containsEntry("correlation-id", "7").containsEntry("k", "v");
    }

    private CompletableFuture<Delivery> firstOn(String queue) throws IOException {
        CompletableFuture<Delivery> first = new CompletableFuture<>();
        channel.basicConsume(queue, true, (tag, delivery) -> first.complete(delivery), tag -> {});
        return first;
    }
}
