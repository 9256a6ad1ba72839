package io.turnout.server.durability;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import io.turnout.engine.Engine;
import io.turnout.engine.Publisher;
import io.turnout.engine.properties.PropertiesBuilder;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Messages that a bridge brings from a server that is never killed, into a durable queue which is read only in the next
 * life. Every other one is marked persistent.
 */
final class InboundTraffic extends Traffic {
    static final String KEY = "in";
    private static final String QUEUE = "inbound";

    private final Engine far;
    private final AtomicInteger seenInQueue = new AtomicInteger();

    InboundTraffic(Engine far) {
        super(QUEUE);
        this.far = far;
    }

    @Override
    void run(Served server, Load load) throws Exception {
        Channel channel = server.connect().createChannel();
        channel.queueDeclare(QUEUE, true, false, false, null);
        channel.queueBind(QUEUE, Engine.DEFAULT_EXCHANGE, KEY);
        series.readBacklog(channel, QUEUE);
        int before = seenInQueue.get();
        Publisher publisher = far.publisher();
        while (!load.isStopping()) {
            if (!far.explain(KEY).isEmpty()) { // the bridge has made its queue
                long number = series.take();
                PropertiesBuilder properties = new PropertiesBuilder().persistent(number % 2 == 0);
                publisher.draft(KEY).properties(properties).publish(series.body(number));
                series.onConfirmed(number);
            }
            seenInQueue.set(before + (int) channel.messageCount(QUEUE));
            Thread.sleep(2);
        }
    }

    @Override
    int progress() {
        return seenInQueue.get();
    }

    @Override
    void finish(Served server) throws Exception {
        try (Connection connection = server.connect()) {
            series.readAll(connection.createChannel(), QUEUE);
        }
    }
}
