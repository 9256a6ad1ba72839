package io.turnout.transport.stomp;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.transport.common.WireServer;
import java.lang.reflect.Type;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.messaging.converter.StringMessageConverter;
import org.springframework.messaging.simp.stomp.ReactorNettyTcpStompClient;
import org.springframework.messaging.simp.stomp.StompClientSupport;
import org.springframework.messaging.simp.stomp.StompHeaders;
import org.springframework.messaging.simp.stomp.StompSession;
import org.springframework.messaging.simp.stomp.StompSessionHandlerAdapter;
import org.springframework.scheduling.concurrent.SimpleAsyncTaskScheduler;
import org.springframework.web.socket.client.standard.StandardWebSocketClient;
import org.springframework.web.socket.messaging.WebSocketStompClient;

class SpringClientTest extends ServerFixture {
    private final SimpleAsyncTaskScheduler scheduler = new SimpleAsyncTaskScheduler();
    private final BlockingQueue<Received> received = new LinkedBlockingQueue<>();
    private final StompSessionHandlerAdapter handler = new StompSessionHandlerAdapter() {
        @Override
        public Type getPayloadType(StompHeaders headers) {
            return String.class;
        }

        @Override
        public void handleFrame(StompHeaders headers, Object payload) {
            received.add(new Received(headers, payload));
        }
    };

    private record Received(StompHeaders headers, Object body) {}

    @Override
    void configure(WireServer.Builder builder) {
        super.configure(builder.listen(Stomp.webSocket(), ANY_PORT));
    }

    @AfterEach
    void stopScheduler() {
        scheduler.close();
    }

    @Test
    void overTcp() throws Exception {
        ReactorNettyTcpStompClient client = prepared(new ReactorNettyTcpStompClient("127.0.0.1", port("stomp")));
        try {
            converse(client.connectAsync(handler).get(30, SECONDS));
        } finally {
            client.shutdown();
        }
    }

    @Test
    void overWebSocket() throws Exception {
        WebSocketStompClient client = prepared(new WebSocketStompClient(new StandardWebSocketClient()));
        converse(client.connectAsync("ws://127.0.0.1:" + port("stomp-ws") + "/ws", handler)
                .get(30, SECONDS));
    }

    private <T extends StompClientSupport> T prepared(T client) {
        client.setMessageConverter(new StringMessageConverter());
        client.setTaskScheduler(scheduler);
        return client;
    }

    private void converse(StompSession session) throws Exception {
        session.setAutoReceipt(true);
        StompHeaders subscription = new StompHeaders();
        subscription.setDestination("/queue/jobs");
        subscription.setAck("client-individual");
        await(session.subscribe(subscription, handler));
        StompHeaders headers = new StompHeaders();
        headers.setDestination("/queue/jobs");
        headers.set("note", "a:b\nc\\d");
        await(session.send(headers, "Þórður"));

        Received first = received.poll(30, SECONDS);
        assertThat(first.body()).isEqualTo("Þórður");
        assertThat(first.headers().getFirst("note")).isEqualTo("a:b\nc\\d");
        await(session.acknowledge(first.headers().getAck(), false));
        Received again = received.poll(30, SECONDS);
        assertThat(again.headers().getFirst("redelivered")).isEqualTo("true");
        await(session.acknowledge(again.headers().getAck(), true));
        session.disconnect();

        assertThat(client().subscribe("1", "/queue/jobs").drain()).isEmpty();
    }

    private static void await(StompSession.Receiptable frame) throws Exception {
        CompletableFuture<Void> receipt = new CompletableFuture<>();
        frame.addReceiptTask(() -> receipt.complete(null));
        receipt.get(30, SECONDS);
    }
}
