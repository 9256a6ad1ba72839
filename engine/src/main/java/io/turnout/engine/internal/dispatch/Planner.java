package io.turnout.engine.internal.dispatch;

import io.turnout.engine.Event;
import io.turnout.engine.EventHandler;
import io.turnout.engine.Exchange;
import io.turnout.engine.ExchangeType;
import io.turnout.engine.Overflow;
import io.turnout.engine.Poller;
import io.turnout.engine.Subscription;
import io.turnout.engine.SubscriptionBuilder;
import io.turnout.engine.internal.dispatch.SubscriptionPlan.Interest;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects a subscription's options, and refuses those that contradict each other. */
final class Planner implements SubscriptionBuilder {
    private static final int DEFAULT_CAPACITY = 16_384;
    private static final Set<String> WILDCARDS = Set.of("*", "#");

    private final Dispatcher dispatcher;
    private final List<String> patterns;
    private final List<Interest> others = new ArrayList<>();
    private Exchange exchange;
    private @Nullable String name;
    private int lane = Dispatcher.ANY_LANE;
    private boolean isolated;
    private int capacity = DEFAULT_CAPACITY;
    private Overflow overflow = Overflow.BLOCK;
    private @Nullable String group;
    private boolean byKey;

    Planner(Dispatcher dispatcher, Exchange exchange, List<String> patterns) {
        this.dispatcher = dispatcher;
        this.exchange = exchange;
        this.patterns = patterns;
    }

    @Override
    public SubscriptionBuilder name(String name) {
        this.name = name;
        return this;
    }

    @Override
    public SubscriptionBuilder exchange(Exchange exchange) {
        this.exchange = exchange;
        return this;
    }

    @Override
    public SubscriptionBuilder bind(Exchange source, String pattern) {
        others.add(new Interest(source, pattern, Map.of()));
        return this;
    }

    @Override
    public SubscriptionBuilder bind(Exchange source, Map<String, ?> headers) {
        require(source.type() == ExchangeType.HEADERS, "exchange '" + source.name() + "' does not match on headers");
        others.add(new Interest(source, "", new LinkedHashMap<>(headers)));
        return this;
    }

    @Override
    public SubscriptionBuilder lane(int lane) {
        int lanes = dispatcher.options.lanes();
        require(lane >= 0 && lane < lanes, "there is no lane " + lane + ": the engine has " + lanes + ", from 0");
        this.lane = lane;
        return this;
    }

    @Override
    public SubscriptionBuilder isolated() {
        isolated = true;
        return this;
    }

    @Override
    public SubscriptionBuilder capacity(int events) {
        require(events > 0, "capacity must be at least 1, not " + events);
        capacity = events;
        return isolated();
    }

    @Override
    public SubscriptionBuilder overflow(Overflow overflow) {
        this.overflow = Objects.requireNonNull(overflow);
        return isolated();
    }

    @Override
    public SubscriptionBuilder group(String group) {
        this.group = Objects.requireNonNull(group);
        byKey = false;
        return isolated();
    }

    @Override
    public SubscriptionBuilder groupByKey(String group) {
        group(group);
        byKey = true;
        return this;
    }

    @Override
    public Subscription start(EventHandler handler) {
        Objects.requireNonNull(handler, "handler");
        return isolated ? dispatcher.isolate(isolatedPlan(), handler) : dispatcher.share(plan(), lane, handler);
    }

    @Override
    public Poller poller() {
        return dispatcher.join(isolatedPlan(), () -> {});
    }

    @Override
    public Flow.Publisher<Event> flow() {
        SubscriptionPlan plan = isolatedPlan();
        return subscriber -> new FlowFeed(subscriber, FlowFeed.ownThread(plan.name())).start(dispatcher, plan);
    }

    @Override
    public Flow.Publisher<Event> flow(Executor executor) {
        SubscriptionPlan plan = isolatedPlan();
        return subscriber -> new FlowFeed(subscriber, executor).start(dispatcher, plan);
    }

    private SubscriptionPlan isolatedPlan() {
        require(lane == Dispatcher.ANY_LANE, "a subscription with its own ring does not run on a lane");
        return plan();
    }

    private SubscriptionPlan plan() {
        Set<Interest> interests = new LinkedHashSet<>();
        for (String pattern : patterns) {
            interests.add(new Interest(exchange, pattern, Map.of()));
        }
        interests.addAll(others);
        interests.forEach(Planner::checkWildcards);
        require(!interests.isEmpty(), "a subscription needs a pattern or a binding");
        return new SubscriptionPlan(
                name != null ? name : describe(interests), interests, capacity, overflow, group, byKey);
    }

    /** These exchanges ignore the key, so a pattern that is meant to filter would let everything through. */
    private static void checkWildcards(Interest interest) {
        Exchange source = interest.exchange();
        String pattern = interest.pattern();
        boolean ignoresKeys = source.type() == ExchangeType.FANOUT || source.type() == ExchangeType.HEADERS;
        if (ignoresKeys
                && !pattern.equals("#")
                && Stream.of(pattern.split("\\.", -1)).anyMatch(WILDCARDS::contains)) {
            throw new IllegalArgumentException(
                    "pattern '" + pattern + "' has a wildcard, but '" + source.name() + "' ignores keys");
        }
    }

    private static String describe(Set<Interest> interests) {
        if (interests.size() == 1) {
            return describe(interests.iterator().next());
        }
        return interests.stream().limit(3).map(Planner::describe).collect(Collectors.joining(", "))
                + (interests.size() > 3 ? ", ..." : "");
    }

    private static String describe(Interest interest) {
        return interest.arguments().isEmpty()
                ? interest.pattern()
                : interest.arguments().toString();
    }

    private static void require(boolean condition, String problem) {
        if (!condition) {
            throw new IllegalArgumentException(problem);
        }
    }
}
