package io.turnout.engine;

import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;

/**
 * Describes a subscription. By default it listens on {@code amq.topic} and runs on a shared lane. Every choice from
 * {@link #isolated} down gives it a ring of its own.
 */
public interface SubscriptionBuilder {
    /** Names the subscription in logs and in {@link Exchange#explain}. The default is its patterns. */
    SubscriptionBuilder name(String name);

    /** Binds the patterns given to {@link Engine#subscription} to this exchange instead. */
    SubscriptionBuilder exchange(Exchange exchange);

    /** Adds a binding to any exchange. */
    SubscriptionBuilder bind(Exchange exchange, String pattern);

    /** Adds a binding to a headers exchange. {@code x-match} is {@code all} (the default) or {@code any}. */
    SubscriptionBuilder bind(Exchange exchange, Map<String, ?> headers);

    /** Chooses a shared lane, counted from 0. By default the lanes take new subscriptions in turn. */
    SubscriptionBuilder lane(int lane);

    /** Gives the subscription its own ring and thread, so that a slow handler delays no other until the rings are full. */
    SubscriptionBuilder isolated();

    /** Sets how many events its own ring holds. The default is 16,384; it is also full at 64 MiB. */
    SubscriptionBuilder capacity(int events);

    SubscriptionBuilder overflow(Overflow overflow);

    /**
     * Joins a group, whose members share one ring: each event goes to one of them. All must ask for the same bindings,
     * capacity and policy. What waits for a member that leaves goes to the rest.
     */
    SubscriptionBuilder group(String group);

    /** As {@link #group}, but a key stays with one member, and in order, even as members come and go. */
    SubscriptionBuilder groupByKey(String group);

    /** Starts the subscription. Every event published after this returns is seen. */
    Subscription start(EventHandler handler);

    /** Starts a subscription that runs no thread: the caller polls it. */
    Poller poller();

    /**
     * Returns a publisher that starts such a subscription for each subscriber, gives it copies of events as it asks for
     * them, on a thread of its own, and completes when the engine has closed and the last one is taken.
     */
    Flow.Publisher<Event> flow();

    /** As {@link #flow()}, on this executor. A subscriber keeps one of its threads while it has events and demand. */
    Flow.Publisher<Event> flow(Executor executor);
}
