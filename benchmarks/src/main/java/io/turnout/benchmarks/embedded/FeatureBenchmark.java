package io.turnout.benchmarks.embedded;

import io.turnout.benchmarks.Row;
import io.turnout.benchmarks.matching.Workload;
import io.turnout.engine.Engine;
import io.turnout.engine.Exchange;
import io.turnout.engine.KeyBuilder;
import io.turnout.engine.Poller;
import io.turnout.engine.Publisher;
import io.turnout.engine.SubscriptionBuilder;
import io.turnout.engine.properties.PropertiesBuilder;
import java.util.Map;
import java.util.function.IntConsumer;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** One publisher to one handler through the features that no embedded peer has. */
@Row(name = "Keys that never repeat, built in place", params = "feature=distinct")
@Row(name = "A million bindings, keys built in place", params = "feature=million")
@Row(name = "A subscription made and closed every 100 events", params = "feature=churn", allocates = true)
@Row(name = "Headers exchange, 10 bindings", params = "feature=headers")
@Row(name = "Headers exchange, 100,000 bindings", params = "feature=manyHeaders")
@Row(name = "Isolated subscription", params = "feature=isolated")
@Row(name = "Polled by the publisher's thread", params = "feature=polled")
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH runs the set-up first
public class FeatureBenchmark extends Rounds {
    private static final int ROUND = 100_000;
    private static final int EVERY = 100;

    @Param({"distinct", "million", "churn", "headers", "manyHeaders", "isolated", "polled"})
    public String feature;

    private final Engine engine = Engine.start();
    private final Publisher publisher = engine.publisher();
    private final Arrivals arrivals = new Arrivals(ROUND);
    private final KeyBuilder key = new KeyBuilder("plant.line07");
    private final String text = Workload.key(0);
    private final byte[] body = Route.newBody(Route.BODY_BYTES);
    private IntConsumer publishOne;
    private long serial;

    @Setup
    public void open() {
        deliveriesPerRound = ROUND;
        SubscriptionBuilder everything = engine.subscription("plant.#");
        publishOne = switch (feature) {
            case "distinct" -> builtKeys(1000, Long.MAX_VALUE);
            case "million" -> builtKeys(1_000_000, 1_000_000);
            case "churn" -> churn(everything);
            case "headers" -> headers(10);
            case "manyHeaders" -> headers(100_000);
            case "isolated" -> plain(everything.isolated());
            case "polled" -> polled(everything.poller());
            default -> throw new IllegalArgumentException("no feature " + feature);
        };
    }

    @TearDown
    public void close() {
        engine.close();
    }

    @Benchmark
    public void turnout() throws Exception {
        deliverOne();
    }

    @Override
    void round() {
        for (int number = 0; number < ROUND; number++) {
            publishOne.accept(number);
        }
        arrivals.sleepThroughRound();
    }

    private IntConsumer plain(SubscriptionBuilder subscription) {
        subscription.start(arrivals);
        return number -> publisher.publish(text, body);
    }

    private IntConsumer builtKeys(int bindings, long devices) {
        SubscriptionBuilder subscription = engine.subscription("plant.line07.*.temp");
        for (int device = 1; device < bindings; device++) {
            subscription.bind(engine.exchange(Engine.DEFAULT_EXCHANGE), "plant.line07." + device + ".*");
        }
        subscription.start(arrivals);
        return number -> publisher.publish(key.reset().word(scattered(devices)).word("temp"), body);
    }

    private IntConsumer churn(SubscriptionBuilder subscription) {
        IntConsumer publish = plain(subscription);
        return number -> {
            if (number % EVERY == 0) {
                engine.subscribe("plant." + serial++ + ".#", arrivals).close();
            }
            publish.accept(number);
        };
    }

    private IntConsumer headers(int bindings) {
        Exchange exchange = engine.exchange("amq.headers");
        SubscriptionBuilder subscription = engine.subscription();
        for (int account = 0; account < bindings; account++) {
            subscription.bind(exchange, Map.of("type", "order", "account", account));
        }
        subscription.start(arrivals);
        Publisher toHeaders = engine.publisher(exchange);
        PropertiesBuilder properties = new PropertiesBuilder();
        return number -> toHeaders
                .draft("")
                .properties(properties.clear().header("type", "order").header("account", scattered(bindings)))
                .publish(body);
    }

    private IntConsumer polled(Poller poller) {
        return number -> {
            publisher.publish(text, body);
            if (number % EVERY == 0 || number == ROUND - 1) {
                do {
                    poller.poll(arrivals, ROUND);
                } while (number == ROUND - 1 && poller.delivered() % ROUND != 0);
            }
        };
    }

    /** Visits the numbers below the bound in an order that no cache can follow. */
    private long scattered(long bound) {
        return serial++ * 738_917 % bound;
    }
}
