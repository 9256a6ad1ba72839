package io.turnout.server.durability;

import com.rabbitmq.client.Channel;
import io.turnout.engine.Engine;

/** Confirmed messages that no queue holds, and that a bridge takes to a server which is never killed. */
final class OutboundTraffic extends Traffic {
    static final String KEY = "out";

    OutboundTraffic(Engine far) {
        super("outbound");
        far.subscribe(KEY, event -> series.onArrived(event.body().toArray()));
    }

    @Override
    void run(Served server, Load load) throws Exception {
        Channel channel = server.connect().createChannel();
        channel.confirmSelect();
        while (!load.isStopping()) {
            series.publishSome(channel, Engine.DEFAULT_EXCHANGE, KEY);
        }
    }

    @Override
    int progress() {
        return series.arrived();
    }

    @Override
    void finish(Served server) {
        series.awaitAll();
    }
}
