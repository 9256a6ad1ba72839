package io.turnout.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.turnout.engine.Engine;
import io.turnout.engine.Event;
import io.turnout.engine.Publisher;
import io.turnout.engine.Requester;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletionException;

/** Two workers share the requests of a price service, and a request that they ignore times out. */
public final class RequestReply {
    private static final Map<String, String> PRICES = Map.of("tea", "2.50", "coffee", "3.10");

    private RequestReply() {}

    public static void main(String[] args) {
        try (Engine engine = Engine.start()) {
            Publisher publisher = engine.publisher();
            for (int worker = 0; worker < 2; worker++) {
                engine.subscription("price.*").group("pricing").start(request -> {
                    String price = PRICES.get(request.word(1).toString());
                    if (price != null) {
                        publisher.replyTo(request).publish(price.getBytes(UTF_8));
                    }
                });
            }

            Requester requester = engine.requester();
            Event reply = requester
                    .request("price.tea", new byte[0], Duration.ofSeconds(30))
                    .join();
            System.out.println("Tea costs " + reply.body());
            try {
                requester
                        .request("price.cocoa", new byte[0], Duration.ofMillis(100))
                        .join();
            } catch (CompletionException e) {
                System.out.println("Cocoa: " + e.getCause());
            }
        }
    }
}
