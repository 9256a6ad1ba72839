package io.turnout.benchmarks.embedded;

import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.EventBus;
import io.vertx.core.eventbus.MessageCodec;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Vert.x's local bus. It has no wildcards, so each key is an address; and it passes the body without copying it. */
final class VertxRoute extends Route {
    private final Vertx vertx =
            Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1).setPreferNativeTransport(true));
    private final EventBus bus = vertx.eventBus().registerCodec(new Uncopied());
    private final DeliveryOptions options =
            new DeliveryOptions().setCodecName("uncopied").setLocalOnly(true);
    private final boolean broadcast;

    VertxRoute(Arrivals arrivals) {
        this(KEYS, List.of(arrivals));
    }

    /** Registers every subscriber for each of the first keys. */
    VertxRoute(int keyCount, List<Arrivals> subscribers) {
        broadcast = subscribers.size() > 1;
        CompletableFuture<Boolean> registered = new CompletableFuture<>();
        Context context = vertx.getOrCreateContext();
        context.runOnContext(ignored -> {
            for (String key : Arrays.copyOf(keys, keyCount)) {
                for (Arrivals arrivals : subscribers) {
                    bus.<byte[]>localConsumer(key, message -> arrivals.arrive(message.body()[0]));
                }
            }
            registered.complete(true);
        });
        registered.join();
    }

    @Override
    void publish(int keyNumber) {
        if (broadcast) {
            bus.publish(keys[keyNumber], body, options);
        } else {
            bus.send(keys[keyNumber], body, options);
        }
    }

    @Override
    public void close() {
        vertx.close().await();
    }

    private static final class Uncopied implements MessageCodec<byte[], byte[]> {
        @Override
        public byte[] transform(byte[] body) {
            return body;
        }

        @Override
        public void encodeToWire(Buffer buffer, byte[] body) {
            throw new UnsupportedOperationException("local only");
        }

        @Override
        public byte[] decodeFromWire(int position, Buffer buffer) {
            throw new UnsupportedOperationException("local only");
        }

        @Override
        public String name() {
            return "uncopied";
        }

        @Override
        public byte systemCodecID() {
            return -1;
        }
    }
}
