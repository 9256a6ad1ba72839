package io.turnout.server.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.Channel;
import io.turnout.broker.Permissions;
import io.turnout.engine.Engine;
import io.turnout.engine.Exchange;
import io.turnout.engine.ExchangeType;
import io.turnout.engine.Overflow;
import io.turnout.server.ServerSettings;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ListingsTest {
    @AutoClose
    private final Site site = new Site(
            new ServerSettings().inMemory().virtualHosts(List.of("shop")),
            Site.manager("till").onlyIn("shop", Permissions.ALL),
            Site.manager("ann"));

    private final Engine engine = site.server.engine();

    @Test
    void slowSubscribersOfBothKindsComeFirst() throws Exception {
        Channel channel = site.channel();
        channel.basicQos(2);
        for (String queue : List.of("quick", "stuck")) {
            channel.queueDeclare(queue, false, false, false, null);
            channel.queueBind(queue, "amq.topic", "#");
            channel.basicConsume(queue, queue.equals("quick"), (tag, message) -> {}, tag -> {});
        }
        engine.subscription("#")
                .name("unpolled")
                .capacity(4)
                .overflow(Overflow.DROP_OLDEST)
                .poller();
        IntStream.range(0, 10).forEach(i -> site.publish("k", ""));

        await().untilAsserted(() -> assertThat(
                        site.get("guest", "queues?vhost=/").get("subscribers"))
                .map(row -> row.get("queue").asText() + " " + row.get("trouble").asText() + " " + row.get("waiting")
                        + " " + row.get("dropped"))
                .containsExactly("stuck AT_PREFETCH 8 null", "null BEHIND 4 6", "quick null 0 null"));
        JsonNode filtered = site.get("ann", "queues?vhost=/&filter=STU");
        assertThat(filtered.get("queues").findValuesAsText("name")).containsExactly("stuck");
        assertThat(filtered.get("subscribers").findValuesAsText("name")).containsExactly("another user's consumer");
    }

    @Test
    void aUserSeesNothingOfOtherVirtualHosts() throws Exception {
        site.channel().queueDeclare("secret", false, false, false, null);
        engine.subscribe("secret", event -> {});

        assertThat(site.get("till", "session").get("virtualHosts").toString()).isEqualTo("[\"shop\"]");
        assertThat(site.get("till", "status").get("queues").asInt()).isZero();
        assertThat(site.get("guest", "status").get("queues").asInt()).isOne();
        assertThat(site.get("till", "queues?vhost=shop").toString()).doesNotContain("secret");
        for (String view : List.of("queues", "routes", "exchanges")) {
            assertThat(Site.send(site.request("till", "/console/api/" + view + "?vhost=/&exchange=amq.topic"))
                            .statusCode())
                    .isEqualTo(403);
        }
    }

    @Test
    void aKeyLightsItsRouteAmongAHundredThousandBindings() {
        Exchange audit = engine.declareExchange("audit", ExchangeType.FANOUT);
        engine.subscription(IntStream.range(0, 100_000)
                        .mapToObj(i -> "sensor." + i + ".*")
                        .toArray(String[]::new))
                .name("sensors")
                .start(event -> {});
        engine.exchange("amq.topic").bind(audit, "#.hot");
        engine.subscription("").exchange(audit).name("auditor").start(event -> {});

        JsonNode map = site.get("guest", "routes?vhost=/&exchange=amq.topic&key=sensor.99999.hot");

        assertThat(map.get("total").asInt()).isEqualTo(100_002);
        assertThat(map.get("bindings")).hasSize(40);
        assertThat(lit(map)).containsExactly("#.hot>audit", "sensor.99999.*>sensors", "(every key)>auditor");
        assertThat(site.get("guest", "routes?vhost=/&exchange=amq.topic&filter=.4242.")
                        .get("total")
                        .asInt())
                .isOne();
    }

    @Test
    void aRouteThroughTheAlternateIsSaidToBeOne() {
        Exchange main = engine.declareExchange("main", ExchangeType.DIRECT);
        main.setAlternate("amq.fanout");
        engine.subscription("known").exchange(main).name("usual").start(event -> {});
        engine.subscription("")
                .exchange(engine.exchange("amq.fanout"))
                .name("rest")
                .start(event -> {});

        JsonNode unknown = site.get("guest", "routes?vhost=/&exchange=main&key=unknown");
        JsonNode known = site.get("guest", "routes?vhost=/&exchange=main&key=known");

        assertThat(lit(unknown)).containsExactly("(every key)>rest");
        assertThat(unknown.get("viaAlternate").asBoolean()).isTrue();
        assertThat(lit(known)).containsExactly("known>usual");
        assertThat(known.get("viaAlternate").asBoolean()).isFalse();
    }

    @Test
    void headersAreTracedAndReplyAddressesStayHidden() {
        engine.subscription()
                .bind(engine.exchange("amq.headers"), Map.of("kind", "a"))
                .name("s")
                .start(event -> {});
        engine.subscription("address").exchange(engine.exchange("")).start(event -> {});

        JsonNode map = site.get("guest", "routes?vhost=/&exchange=amq.headers&key=&headers=x=1,kind=a");

        assertThat(lit(map)).containsExactly("kind=a>s");
        assertThat(map.get("total").asInt()).isOne();
        assertThat(Site.send(site.request(
                                "guest", "/console/api/routes?vhost=/&exchange=amq.topic&key=" + "k".repeat(256)))
                        .body())
                .contains("the key is longer than the limit of 255 bytes");
    }

    private static List<String> lit(JsonNode map) {
        return map.get("bindings")
                .valueStream()
                .filter(row -> row.get("lit").asBoolean())
                .map(row -> row.get("pattern").asText() + ">"
                        + row.get("destination").asText())
                .toList();
    }
}
