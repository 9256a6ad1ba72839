package io.turnout.broker.spi;

import java.util.function.Predicate;

/**
 * An AMQP channel, or a STOMP connection's one line of work. Every method may throw {@link BrokerException}.
 *
 * <p>A call sees the effect of the publishes before the last {@link Broker#catchUp}. One that has much to do returns early, and
 * goes on in slices while {@link Client#mustWait} and {@link Client#awaitsSync} hold the connection. What a call itself sets off, such as a new consumer's first
 * delivery or a new number's confirm, comes only after it has returned, so a reply written next is ahead of it.
 */
public interface Session extends Traffic {
    Topology topology();

    /** Starts a consumer. The queue {@code amq.rabbitmq.reply-to} turns on direct replies for this session. */
    Consumer consume(String queue, ConsumerOptions options, Receiver receiver);

    /**
     * Starts one consumer on every queue, present or future, whose name passes the test. It leaves out exclusive
     * queues, streams, and queues that the user may not read.
     */
    Consumer consumeMatching(Predicate<String> queueNames, ConsumerOptions options, Receiver receiver);

    /** Hands the receiver one message before it returns, if it can. */
    Fetched get(String queue, boolean noAck, Receiver receiver);

    /** Limits the unsettled deliveries of each consumer started from now on. 0 is no limit. */
    void setConsumerPrefetch(int count);

    /** Limits the unsettled deliveries of all this session's consumers together. 0 is no limit. */
    void setSessionPrefetch(int count);

    /**
     * Has the broker close this session when one of its later deliveries outlasts its {@code x-consumer-timeout}, or
     * else {@link io.turnout.broker.Limit#CONSUMER_TIMEOUT_MILLIS}. Call this at most once.
     *
     * @param classicByDefault whether that limit holds for classic queues, and not only for quorum queues
     */
    void enforceAckTimeouts(boolean classicByDefault, AckTimeoutListener listener);

    /** Requeues every unsettled delivery. */
    void recover();

    Transaction newTransaction();

    /**
     * Takes the next confirm number, without a message, and returns it. It is confirmed once all that this session did
     * before is safe. Confirm numbers count from 1.
     */
    long confirmPoint();

    /** Cancels the consumers and requeues what is unsettled. Its listener may call this, and then falls silent. */
    void close();
}
