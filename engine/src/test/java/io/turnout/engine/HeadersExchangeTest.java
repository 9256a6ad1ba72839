package io.turnout.engine;

import static io.turnout.engine.Fixtures.number;
import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.engine.Fixtures.Collector;
import io.turnout.engine.properties.FieldTable;
import io.turnout.engine.properties.HeadersMatch;
import io.turnout.engine.properties.PropertiesBuilder;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The index of a headers exchange must find exactly what trying every binding finds. */
class HeadersExchangeTest {
    private static final String[] NAMES = {"a", "b", "x-c", "a-name-of-over-eight-bytes"};
    private static final String[] MODES = {"all", "all", "any", "all-with-x", "any-with-x"};
    private static final Object[] VALUES = {
        null,
        1,
        1L,
        1.0,
        1.0f,
        (byte) 1,
        0,
        -0.0,
        BigDecimal.ONE,
        true,
        "1",
        new byte[] {'1'},
        "",
        List.of(1),
        "rather longer"
    };

    private record Subscriber(Subscription subscription, HeadersMatch match, Collector got, List<Integer> expected) {}

    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void agreesWithTryingEveryBindingWhileTheyComeAndGo(long seed) {
        Random random = new Random(seed);
        List<Subscriber> live = new ArrayList<>();
        try (Engine engine = Engine.start()) {
            Exchange exchange = engine.exchange("amq.headers");
            for (int step = 0; step < 1_500; step++) {
                if (live.isEmpty() || random.nextInt(10) < (step / 250 % 2 == 0 ? 7 : 3)) {
                    Map<String, Object> arguments = randomTable(random);
                    arguments.put("x-match", MODES[random.nextInt(MODES.length)]);
                    Collector got = new Collector();
                    Subscription subscription =
                            engine.subscription().bind(exchange, arguments).start(got);
                    live.add(new Subscriber(subscription, HeadersMatch.of(arguments), got, new ArrayList<>()));
                } else {
                    Subscriber leaving = live.remove(random.nextInt(live.size()));
                    Fixtures.await(() -> leaving.got.numbers().containsAll(leaving.expected));
                    leaving.subscription.close();
                    assertThat(leaving.got.numbers()).isEqualTo(leaving.expected);
                }
                Map<String, Object> headers = randomTable(random);
                for (Subscriber subscriber : live) {
                    if (subscriber.match.matches(FieldTable.of(headers))) {
                        subscriber.expected.add(step);
                    }
                }
                engine.publisher(exchange)
                        .draft("")
                        .properties(new PropertiesBuilder().headers(headers))
                        .publish(number(step));
            }
        }
        live.forEach(subscriber -> assertThat(subscriber.got.numbers()).isEqualTo(subscriber.expected));
    }

    private static Map<String, Object> randomTable(Random random) {
        Map<String, Object> table = new HashMap<>();
        for (int count = random.nextInt(4); count > 0; count--) {
            table.put(NAMES[random.nextInt(NAMES.length)], VALUES[random.nextInt(VALUES.length)]);
        }
        return table;
    }
}
