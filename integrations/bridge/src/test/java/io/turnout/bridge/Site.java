package io.turnout.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.turnout.bus.BusException;
import io.turnout.bus.BusSettings;
import io.turnout.engine.Engine;
import io.turnout.journal.Journal;
import io.turnout.journal.JournalBuilder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** An engine with a journal and a bridge, which notes the events that it sees under {@code n.#}. */
final class Site implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofSeconds(90);

    final Engine engine;
    final Journal journal;
    final Queue<String> bodies = new ConcurrentLinkedQueue<>();
    final Map<String, Set<String>> idsByBody = new ConcurrentHashMap<>();
    final Queue<BusException> errors = new ConcurrentLinkedQueue<>();

    Site(Path directory) {
        this(directory, Engine.start());
    }

    Site(Path directory, Engine engine) {
        this(Journal.builder(directory), engine);
    }

    Site(JournalBuilder options, Engine engine) {
        this.engine = engine;
        journal = options.attach(engine);
        engine.subscribe("n.#", event -> {
            String body = event.body().toString();
            idsByBody
                    .computeIfAbsent(body, key -> ConcurrentHashMap.newKeySet())
                    .add(String.valueOf(event.headers().getString(Bridge.ID_HEADER)));
            bodies.add(body);
        });
    }

    Bridge bridge(String address, UnaryOperator<BridgeBuilder> description) {
        return description
                .apply(Bridge.to(BusSettings.of(address).withErrorHandler(errors::add)))
                .start(engine, journal);
    }

    void publish(int from, int to) {
        IntStream.range(from, to).forEach(number -> engine.publisher().publish("n.x", ("" + number).getBytes(UTF_8)));
    }

    /** Waits for the numbers below {@code count}, which come in order but for repeats, each under an id of its own. */
    void awaitAll(int count) {
        eventually(() -> idsByBody.size() >= count && bodies.contains("" + (count - 1)));
        assertThat(bodies.stream().distinct().toList()).isEqualTo(numbers(count));
        assertThat(idsByBody.values().stream().filter(ids -> ids.size() != 1)).isEmpty();
        assertThat(idsByBody.values().stream().distinct().count()).isEqualTo(count);
    }

    void awaitError(String text) {
        eventually(() -> errors.stream().anyMatch(error -> error.getMessage().contains(text)));
    }

    static List<String> numbers(int count) {
        return IntStream.range(0, count).mapToObj(Integer::toString).toList();
    }

    static void eventually(Callable<Boolean> condition) {
        await().atMost(PATIENCE).pollInterval(Duration.ofMillis(10)).until(condition);
    }

    @Override
    public void close() {
        engine.close();
    }
}
