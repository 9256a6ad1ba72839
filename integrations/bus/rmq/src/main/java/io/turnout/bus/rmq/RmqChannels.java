package io.turnout.bus.rmq;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ShutdownSignalException;
import io.turnout.bus.BusException;
import io.turnout.bus.Destination;
import io.turnout.bus.Source;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A connection's channels, and the exchanges and queues that it has found or made. Safe for any thread. */
final class RmqChannels {
    private static final int MAX_REMEMBERED = 10_000;

    private interface Step {
        void run(Channel channel) throws IOException;
    }

    private final Connection connection;
    private final Consumer<Throwable> onLost;
    private final Set<String> knownExchanges = ConcurrentHashMap.newKeySet();
    private final Set<String> knownQueues = ConcurrentHashMap.newKeySet();

    RmqChannels(Connection connection, Consumer<Throwable> onLost) {
        this.connection = connection;
        this.onLost = onLost;
    }

    Channel open() throws IOException {
        try {
            return connection.openChannel().orElseThrow(() -> new BusException("the broker allows no more channels"));
        } catch (ShutdownSignalException e) {
            throw new IOException(Refusals.reason(e), e);
        }
    }

    void abort(Channel channel) {
        try {
            channel.abort();
        } catch (IOException e) {
            onLost.accept(e);
        }
    }

    /** Creates a queue that is missing, and refuses a missing exchange, which would close the channel later. */
    void prepare(Destination to) throws IOException {
        if (to.isQueue()) {
            if (!knownQueues.contains(to.key()) && !to.isReplyQueue()) {
                Refusals.requireShort(to.key());
                ensureQueue(to.key());
                if (knownQueues.size() >= MAX_REMEMBERED) {
                    knownQueues.clear();
                }
                knownQueues.add(to.key());
            }
        } else if (!knownExchanges.contains(to.exchange())) {
            Refusals.requireShort(to.exchange());
            AMQP.Channel.Close refusal = attempt(channel -> channel.exchangeDeclarePassive(to.exchange()));
            if (refusal != null && refusal.getReplyCode() == AMQP.NOT_FOUND) {
                require(refusal);
            }
            knownExchanges.add(to.exchange());
        }
    }

    void ensureQueue(String name) throws IOException {
        AMQP.Channel.Close refusal = attempt(channel -> channel.queueDeclarePassive(name));
        if (refusal != null && refusal.getReplyCode() == AMQP.NOT_FOUND) {
            require(attempt(channel -> channel.queueDeclare(name, true, false, false, null)));
        }
    }

    /** With no arguments, a queue that exists is taken with whatever it has. */
    void ensureQueue(String name, Map<String, String> arguments) throws IOException {
        if (arguments.isEmpty()) {
            ensureQueue(name);
            return;
        }
        Map<String, Object> declared = new HashMap<>(arguments);
        // RabbitMQ 3 takes -1, and then drops a message at its first return.
        boolean unlimited = declared.replace(Source.DELIVERY_LIMIT, Source.NO_LIMIT, Integer.MAX_VALUE);
        Step declare = channel -> channel.queueDeclare(name, true, false, false, declared);
        AMQP.Channel.Close refusal = attempt(declare);
        if (unlimited && refusal != null && refusal.getReplyCode() == AMQP.PRECONDITION_FAILED) {
            declared.remove(Source.DELIVERY_LIMIT); // the queue may be there, declared without it
            refusal = attempt(declare);
        }
        require(refusal);
    }

    /** Has the next send look for this queue again. */
    void forgetQueue(String name) {
        knownQueues.remove(name);
    }

    void ensureExchange(String name, String type, Map<String, Object> arguments) throws IOException {
        if (attempt(channel -> channel.exchangeDeclarePassive(name)) != null) {
            require(attempt(channel -> channel.exchangeDeclare(name, type, true, false, arguments)));
        }
    }

    /** Runs a step on a channel of its own, and returns the broker's refusal, if any. */
    private AMQP.Channel.@Nullable Close attempt(Step step) throws IOException {
        Channel channel = open();
        try {
            step.run(channel);
            return null;
        } catch (IOException | ShutdownSignalException e) {
            AMQP.Channel.Close refusal = Refusals.refusal(e);
            if (refusal == null) {
                throw new IOException(Refusals.reason(e), e);
            }
            return refusal;
        } finally {
            abort(channel);
        }
    }

    private static void require(AMQP.Channel.@Nullable Close refusal) {
        if (refusal != null) {
            throw new BusException(refusal.getReplyText());
        }
    }
}
