package io.turnout.server.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import io.turnout.broker.Permissions;
import io.turnout.broker.TopicPermissions;
import io.turnout.engine.Publisher;
import io.turnout.server.Endpoint;
import io.turnout.server.ServerSettings;
import io.turnout.server.api.Api;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class TailTest {
    private static final String ALL = "tail?vhost=/&exchange=amq.topic&pattern=%23";

    @AutoClose
    private final Site site = new Site(
            new ServerSettings().inMemory(),
            Site.manager("blind").onlyIn("/", Permissions.of(".*", ".*", "")),
            Site.manager("narrow").withTopic("/", "amq.topic", new TopicPermissions("", "^public\\.")));

    @Test
    void theBrokerRefusesWhatItWouldOverAmqp() {
        assertThat(refusal("blind", ALL)).contains("ACCESS_REFUSED", "amq.topic");
        assertThat(refusal("narrow", ALL)).contains("ACCESS_REFUSED", "topic");
        assertThat(refusal("guest", "tail?vhost=/&exchange=&pattern=q")).contains("ACCESS_REFUSED");
        assertThat(refusal("blind", "tail?vhost=other&exchange=amq.topic&pattern=q"))
                .contains("NOT_ALLOWED");
        assertThat(refusal("narrow", "tail?vhost=/&exchange=amq.topic&pattern=public.*"))
                .isEmpty();
    }

    @Test
    void everyEventIsShownOrCountedAsDropped() {
        try (Stream<JsonNode> updates = site.updates("guest", ALL)) {
            Iterator<JsonNode> tail = updates.iterator();
            JsonNode last = tail.next();
            flood(20_000, 8);
            int shown = 0;
            while (last.get("matched").asInt() < 20_000) {
                last = tail.next();
                shown += last.get("events").size();
            }
            assertThat(last.get("dropped").asInt()).isPositive().isEqualTo(20_000 - shown);
        }
    }

    @Test
    void aBrowserThatReadsNothingHoldsNobodyUp() throws Exception {
        try (Socket browser = new Socket()) {
            browser.setReceiveBufferSize(1024);
            browser.connect(site.server.address(Endpoint.HTTP));
            String request = "POST /console/api/%s HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: %s\r\n\r\n";
            browser.getOutputStream()
                    .write(request.formatted(ALL, Api.basic("guest", "guest")).getBytes(UTF_8));
            BufferedReader answer = new BufferedReader(new InputStreamReader(browser.getInputStream(), UTF_8));
            assertThat(answer.lines().filter(line -> line.startsWith("data:")).findFirst())
                    .isPresent();
            Channel channel = site.channel();
            String queue = channel.queueDeclare().getQueue();
            channel.queueBind(queue, "amq.topic", "last");

            flood(200_000, 2000);
            site.publish("last", "");

            await().until(() -> channel.messageCount(queue) == 1);
        }
    }

    @Test
    void aTailEndsWithItsExchange() throws Exception {
        Channel channel = site.channel();
        channel.exchangeDeclare("x", "direct");
        Iterator<JsonNode> tail =
                site.updates("guest", ALL.replace("amq.topic", "x")).iterator();
        JsonNode last = tail.next();

        channel.exchangeDelete("x");

        while (tail.hasNext()) {
            last = tail.next();
        }
        assertThat(last.get("error").asText()).isEqualTo("the exchange was deleted");
    }

    @Test
    void largeAndBinaryEventsAreCutShortWithoutBreakingACharacter() throws Exception {
        try (Stream<JsonNode> updates = site.updates("guest", ALL)) {
            Iterator<JsonNode> tail = updates.iterator();
            tail.next();
            Channel channel = site.channel();
            AMQP.BasicProperties large = new AMQP.BasicProperties.Builder()
                    .headers(Map.of("h", "x".repeat(50_000)))
                    .build();
            channel.basicPublish(
                    "amq.topic", "a\n\ndata: 🚂", large, "€".repeat(3_000_000).getBytes(UTF_8));
            channel.basicPublish("amq.topic", "binary", null, new byte[] {0, (byte) 0xFF});
            List<JsonNode> events = new ArrayList<>();
            while (events.size() < 2) {
                tail.next().get("events").forEach(events::add);
            }

            assertThat(events.get(0).at("/event/key").asText()).isEqualTo("a\n\ndata: 🚂");
            assertThat(events.get(0).at("/event/body").asText()).isEqualTo("€".repeat(4096 / 3));
            assertThat(events.get(0).get("bodyBytes").asInt()).isEqualTo(9_000_000);
            assertThat(events.get(0).get("hiddenPropertyBytes").asInt()).isGreaterThan(50_000);
            assertThat(events.get(1).at("/event/bodyBase64").asText()).isEqualTo("AP8=");
        }
    }

    @Test
    void oneTailTooManyIsRefusedUntilAnotherEnds() {
        List<Stream<JsonNode>> tails =
                Stream.generate(() -> site.updates("guest", ALL)).limit(32).toList();
        tails.forEach(tail -> tail.iterator().next());
        assertThat(refusal("guest", ALL)).contains("the limit of 32");
        tails.forEach(Stream::close);
        await().until(() -> refusal("guest", ALL).isEmpty());
    }

    private void flood(int events, int bodyBytes) {
        Publisher publisher = site.server.engine().publisher();
        byte[] body = new byte[bodyBytes];
        for (int i = 0; i < events; i++) {
            publisher.publish("k", body);
        }
    }

    private String refusal(String user, String path) {
        try (Stream<JsonNode> updates = site.updates(user, path)) {
            return updates.findFirst().orElseThrow().path("error").asText();
        }
    }
}
