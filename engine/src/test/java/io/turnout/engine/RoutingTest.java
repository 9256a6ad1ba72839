package io.turnout.engine;

import static io.turnout.engine.Fixtures.EMPTY;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.turnout.engine.Fixtures.Collector;
import io.turnout.engine.properties.PropertiesBuilder;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RoutingTest {
    record Answer(List<String> keys, String pattern, List<String> matches) {}

    private final Engine engine = Engine.start();
    private final Collector got = new Collector();

    @AfterEach
    void closeEngine() {
        engine.close();
    }

    @Test
    void topicsMatchAsRabbitMqHasIt() throws IOException {
        List<Answer> answers;
        try (MappingIterator<Answer> lines = new ObjectMapper()
                .readerFor(Answer.class)
                .readValues(getClass().getResourceAsStream("/topic-matches.jsonl"))) {
            answers = lines.readAll();
        }
        Map<Answer, Collector> collectors = new HashMap<>();
        for (Answer answer : answers.subList(1, answers.size())) {
            engine.subscribe(answer.pattern(), collectors.computeIfAbsent(answer, key -> new Collector()));
        }
        answers.get(0).keys().forEach(key -> engine.publisher().publish(key, EMPTY));
        engine.close();

        assertThat(collectors).hasSize(173);
        collectors.forEach((answer, collector) ->
                assertThat(collector.keys()).as(answer.pattern()).isEqualTo(answer.matches()));
    }

    @Test
    void aDirectExchangeTakesWildcardsLiterally() {
        Exchange direct = engine.exchange("amq.direct");
        engine.subscription("a.*", "b", "").exchange(direct).start(got);
        List.of("a.b", "a.*", "b", "B", "")
                .forEach(key -> engine.publisher(direct).publish(key, EMPTY));
        engine.publisher().publish("b", EMPTY);
        assertThat(keysAfterClose()).containsExactly("a.*", "b", "");
    }

    @Test
    void aFanoutExchangeIgnoresKeys() {
        Exchange fanout = engine.exchange("amq.fanout");
        engine.subscription("x", "y").exchange(fanout).start(got);
        List.of("a.b", "").forEach(key -> engine.publisher(fanout).publish(key, EMPTY));
        assertThat(keysAfterClose()).containsExactly("a.b", "");
    }

    @Test
    void aHeadersExchangeMatchesEachEventsHeadersEvenOnAResolvedKey() {
        Exchange headers = engine.exchange("amq.headers");
        Collector any = new Collector();
        engine.subscription().bind(headers, Map.of("a", 1, "b", "x")).start(got);
        engine.subscription()
                .bind(headers, Map.of("x-match", "any", "a", 1, "b", "x"))
                .start(any);
        Publisher publisher = engine.publisher(headers);
        Key key = publisher.resolve("k");
        publisher.publish(key, Fixtures.number(0));
        publisher.draft(key).properties(new PropertiesBuilder().header("a", 1)).publish(Fixtures.number(1));
        publisher
                .draft(key)
                .properties(new PropertiesBuilder().header("a", 1).header("b", "x"))
                .publish(Fixtures.number(2));
        engine.close();
        assertThat(got.numbers()).containsExactly(2);
        assertThat(any.numbers()).containsExactly(1, 2);
    }

    @Test
    void aCycleOfExchangesDeliversOnce() {
        Exchange first = engine.declareExchange("first", ExchangeType.TOPIC);
        Exchange second = engine.declareExchange("second", ExchangeType.FANOUT);
        first.bind(second, "a.#");
        second.bind(first, "");
        second.bind(second, "");
        engine.subscription("a.b").exchange(first).bind(second, "").name("both").start(got);
        List.of("a.b", "a.c", "z").forEach(key -> engine.publisher(first).publish(key, EMPTY));

        assertThat(first.explain("a.c"))
                .extracting(Binding::destination)
                .containsExactly("second", "first", "second", "both");
        assertThat(keysAfterClose()).containsExactly("a.b", "a.c");
        assertThat(got.events).extracting(Event::exchange).containsOnly("first");
    }

    @Test
    void anAlternateTakesOnlyWhatNoBindingMatches() {
        Exchange main = engine.declareExchange("main", ExchangeType.TOPIC);
        main.setAlternate("rest");
        Publisher publisher = engine.publisher(main);
        Key stray = publisher.resolve("stray");
        publisher.publish(stray, EMPTY);
        Exchange rest = engine.declareExchange("rest", ExchangeType.TOPIC);
        rest.setAlternate("main");
        engine.subscription("known").exchange(main).start(event -> {});
        engine.subscription("*").exchange(rest).start(got);
        List.of("known", stray, "lost.twice").forEach(key -> publisher.publish(key, EMPTY));

        assertThat(main.explain("stray")).extracting(Binding::source).containsExactly(rest);
        assertThat(keysAfterClose()).containsExactly("stray");
    }

    @Test
    void explainNamesTheBindingsThatMatch() {
        engine.subscription("a.*", "#.b", "c").name("audit").start(got);
        assertThat(engine.explain("a.b"))
                .extracting(Object::toString)
                .containsExactlyInAnyOrder("amq.topic 'a.*' -> audit", "amq.topic '#.b' -> audit");
        assertThat(engine.explain("d")).isEmpty();
    }

    @Test
    void virtualHostsAreSeparate() {
        Exchange other = engine.virtualHost("other").exchange("amq.topic");
        engine.subscription("#").exchange(other).start(got);
        engine.publisher().publish("here", EMPTY);
        engine.publisher(other).publish("there", EMPTY);
        assertThatThrownBy(() -> other.bind(engine.exchange("amq.topic"), "#"))
                .hasMessageContaining("another virtual host");
        assertThat(keysAfterClose()).containsExactly("there");
        assertThat(got.events.get(0).virtualHost()).isEqualTo("other");
    }

    @Test
    void aDeletedExchangeRefusesEventsAndItsSuccessorStartsEmpty() {
        Exchange doomed = engine.declareExchange("x", ExchangeType.TOPIC);
        engine.exchange("amq.topic").bind(doomed, "#");
        engine.subscription("#").exchange(doomed).start(got);
        Publisher publisher = engine.publisher(doomed);
        Key key = publisher.resolve("before");
        publisher.publish(key, EMPTY);
        doomed.delete();

        assertThatThrownBy(() -> publisher.publish(key, EMPTY)).hasMessage("exchange 'x' was deleted");
        engine.publisher(engine.declareExchange("x", ExchangeType.FANOUT)).publish("after", EMPTY);
        assertThat(engine.explain("k")).isEmpty();
        assertThat(keysAfterClose()).containsExactly("before");
    }

    @Test
    void whatIsOverALimitIsRefusedByNameAndTheEngineCarriesOn() {
        engine.subscribe("#", got);
        Publisher publisher = engine.publisher();
        String tooLong = "é".repeat(128);
        assertThatThrownBy(() -> publisher.publish(tooLong, EMPTY))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessage("the key is 256 bytes, over the limit of 255 bytes");
        assertThatThrownBy(() -> publisher.publish("k".repeat(1000), EMPTY)).hasMessageContaining("1000 bytes");
        assertThatThrownBy(() -> publisher.draft(Slice.of(tooLong.getBytes(UTF_8))))
                .hasMessageContaining("255");
        assertThatThrownBy(() -> engine.subscription("#", tooLong).start(got))
                .hasMessage("the pattern is 256 bytes, over the limit of 255 bytes");
        assertThatThrownBy(() -> publisher.publish("big", new byte[(16 << 20) + 1]))
                .hasMessage("the body is 16777217 bytes, over the limit of 16777216 bytes");

        String longest = ".".repeat(255);
        publisher.publish(longest, new byte[16 << 20]);
        assertThat(keysAfterClose()).containsExactly(longest);
        assertThat(got.events.get(0).wordCount()).isEqualTo(256);
    }

    @Test
    void anExchangeOfAnotherEngineIsRefused() {
        try (Engine other = Engine.start()) {
            assertThatThrownBy(() -> engine.publisher(other.exchange("amq.topic")))
                    .hasMessageContaining("another engine");
        }
    }

    private List<String> keysAfterClose() {
        engine.close();
        return got.keys();
    }
}
