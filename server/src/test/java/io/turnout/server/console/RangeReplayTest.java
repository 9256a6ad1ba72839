package io.turnout.server.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.GetResponse;
import io.turnout.broker.Permissions;
import io.turnout.broker.TopicPermissions;
import io.turnout.engine.Slice;
import io.turnout.engine.spi.EngineAccess;
import io.turnout.engine.spi.EventFlags;
import io.turnout.engine.spi.Inlet;
import io.turnout.server.ServerSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RangeReplayTest {
    private static final String ALL = "replay?vhost=/&exchange=amq.topic&pattern=%23";

    private Site site;

    @BeforeEach
    void start(@TempDir Path data) {
        site = new Site(
                new ServerSettings().data(data),
                Site.manager("live"),
                Site.manager("reader").onlyIn("/", Permissions.of("", "", ".*").withReplay()),
                Site.manager("narrow")
                        .onlyIn("/", Permissions.ALL.withReplay())
                        .withTopic("/", "amq.topic", new TopicPermissions("", "^public\\.")));
    }

    @AfterEach
    void stop() {
        site.close();
    }

    @Test
    void pagesFollowOneAnotherWithoutGapOrRepeat() throws InterruptedException {
        IntStream.range(0, 5).forEach(i -> site.publish("k" + i, ""));

        List<JsonNode> first = read("guest", ALL + "&limit=3");
        long after = events(first).toList().get(2).get("sequence").asLong();
        List<JsonNode> second = read("guest", ALL + "&limit=2&after=" + after);

        assertThat(keys(first)).containsExactly("k0", "k1", "k2");
        assertThat(last(first).get("more").asBoolean()).isTrue();
        assertThat(keys(second)).containsExactly("k3", "k4");
        assertThat(last(second).get("more").asBoolean()).isFalse();
        assertThat(events(first)).noneMatch(event -> event.has("headers"));
    }

    @Test
    void aRangeOfTimeHoldsItsEventsAlone() throws InterruptedException {
        site.publish("before", "");
        long from = momentBetweenEvents();
        IntStream.range(0, 1000).forEach(i -> site.publish("within", ""));
        long until = momentBetweenEvents();
        site.publish("after", "");

        assertThat(keys(read("guest", ALL + "&from=" + from + "&until=" + until)))
                .hasSize(1000)
                .containsOnly("within");
        assertThat(keys(read("guest", ALL + "&until=1"))).isEmpty();
    }

    @Test
    void aUserIsShownOnlyWhatAmqpWouldReplay() throws InterruptedException {
        site.publish("public.a", "");
        site.publish("secret.a", "");
        site.server
                .engine()
                .publisher(site.server.engine().virtualHost("other").exchange("amq.topic"))
                .publish("public.elsewhere", new byte[0]);
        Inlet inlet = EngineAccess.of(site.server.engine()).openInlet();
        inlet.begin(site.server.engine().exchange("amq.topic"), Slice.of("public.private"));
        inlet.claim(new Slice(), 0, EventFlags.PRIVATE, 0);
        inlet.commit();
        assertThat(inlet.flush()).isTrue();

        assertThat(keys(read("guest", ALL))).containsExactly("public.a", "secret.a");
        assertThat(keys(read("narrow", ALL.replace("%23", "public.%23")))).containsExactly("public.a");
        assertThat(error(read("narrow", ALL))).contains("ACCESS_REFUSED");
        assertThat(error(read("live", ALL))).contains("replay in vhost '/' refused");
        assertThat(keys(read("reader", ALL))).hasSize(2);
        assertThat(error(read("reader", ALL + "&into=amq.fanout"))).contains("ACCESS_REFUSED", "amq.fanout");
        assertThat(site.get("live", "timeline").get("counts").isNull()).isTrue();
    }

    @Test
    void aRangeIsRepublishedWholeAndOnceEvenIntoItsOwnExchange() throws Exception {
        Channel channel = site.channel();
        channel.confirmSelect();
        byte[] large = "x".repeat(1_000_000).getBytes(UTF_8);
        channel.basicPublish(
                "amq.topic",
                "first",
                new AMQP.BasicProperties.Builder()
                        .appId("a")
                        .headers(Map.of("h", 1))
                        .build(),
                large);
        channel.waitForConfirmsOrDie();
        IntStream.range(0, 5000).forEach(i -> site.publish("rest", ""));
        String queue = channel.queueDeclare().getQueue();
        channel.queueBind(queue, "amq.topic", "#");

        assertThat(last(read("guest", ALL + "&into=amq.topic")).get("played").asInt())
                .isEqualTo(5001);

        GetResponse first = channel.basicGet(queue, true);
        assertThat(first.getMessageCount()).isEqualTo(5000);
        assertThat(first.getBody()).isEqualTo(large);
        assertThat(first.getProps().getAppId()).isEqualTo("a");
        assertThat(first.getProps().getHeaders()).isEqualTo(Map.of("h", 1));
    }

    @Test
    void aFewEventsAreFoundAmongMany() throws InterruptedException {
        IntStream.range(0, 200_001).forEach(i -> site.publish(i % 100_000 == 0 ? "rare" : "common", ""));

        assertThat(keys(read("guest", ALL.replace("%23", "rare")))).containsExactly("rare", "rare", "rare");
    }

    @Test
    void aRefusalByAFullQueueEndsARepublishing() throws Exception {
        IntStream.range(0, 3).forEach(i -> site.publish("k", ""));
        Channel channel = site.channel();
        channel.queueDeclare("small", false, false, false, Map.of("x-max-length", 1, "x-overflow", "reject-publish"));
        channel.queueBind("small", "amq.fanout", "");

        assertThat(error(read("guest", ALL + "&into=amq.fanout"))).contains("refused event 2 of");
    }

    private List<JsonNode> read(String user, String path) throws InterruptedException {
        site.server.journal().orElseThrow().sync();
        return site.updates(user, path).toList();
    }

    private static long momentBetweenEvents() throws InterruptedException {
        Thread.sleep(10);
        long moment = System.currentTimeMillis();
        Thread.sleep(10);
        return moment;
    }

    private static Stream<JsonNode> events(List<JsonNode> updates) {
        return updates.stream()
                .flatMap(update -> update.get("events").valueStream())
                .map(preview -> preview.get("event"));
    }

    private static List<String> keys(List<JsonNode> updates) {
        assertThat(last(updates).path("done").asBoolean())
                .as("%s", last(updates))
                .isTrue();
        return events(updates).map(event -> event.get("key").asText()).toList();
    }

    private static String error(List<JsonNode> updates) {
        return last(updates).path("error").asText();
    }

    private static JsonNode last(List<JsonNode> updates) {
        return updates.get(updates.size() - 1);
    }
}
