package io.turnout.benchmarks.load;

/** What a load asks of a broker beyond routing by topic. */
public enum Feature {
    NONE,
    /** AMQP: routes through a headers exchange, by two headers. */
    HEADERS,
    /** AMQP: ten priorities in turn, in a priority queue. */
    PRIORITIES,
    /** AMQP: the queue and each message have a time to live, which none reaches. */
    TTL,
    /** AMQP: each message expires at once in a first queue, and reaches the subscriber as a dead letter. */
    DEAD_LETTERS,
    /** AMQP: another connection removes a binding and adds a new one, up to 1,000 times a second. */
    CHURN,
    /** STOMP: the subscription has a selector on two headers, which every message passes. */
    SELECTOR
}
