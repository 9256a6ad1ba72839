package io.turnout.integrations.gridappsd;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.turnout.bus.BrokerConnection;
import io.turnout.bus.BusSettings;
import io.turnout.bus.BusTimeoutException;
import io.turnout.bus.Destination;
import io.turnout.bus.Handler;
import io.turnout.bus.Message;
import io.turnout.bus.Source;
import io.turnout.bus.Subscription;
import io.turnout.bus.spi.Failures;
import io.turnout.bus.spi.Json;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A GridAPPS-D client. Only the address differs between an engine in this process, Turnout over STOMP and ActiveMQ.
 * Safe for any thread, and a handler may call any method.
 *
 * <pre>{@code
 * try (GridAppsD grid = GridAppsD.connect("stomp://system:manager@localhost:61613")) {
 *     grid.subscribe(Topics.simulationOutputTopic("12345"), output -> System.out.println(output.body()));
 *     JsonNode names = grid.getResponse(Topics.BLAZEGRAPH, Map.of("requestType", "QUERY_MODEL_NAMES"));
 * }
 * }</pre>
 *
 * <p>A {@code String} is sent as it is, and any other message as Jackson writes it.
 */
public final class GridAppsD implements AutoCloseable {
    private static final String TOPIC = "/topic/";
    private static final String QUEUE = "/queue/";

    /** Answers the requests of one channel. */
    @FunctionalInterface
    public interface Service {
        /** Returns the answer. If this throws, the answer is {@code {"error": {"message": ...}}}. */
        @Nullable
        Object answer(JsonNode request) throws Exception;
    }

    private final BrokerConnection bus;

    private GridAppsD(BrokerConnection bus) {
        this.bus = bus;
    }

    /** Connects to a {@code stomp://} address, or to one that {@code EmbeddedBus.register} gave. */
    public static GridAppsD connect(String address) {
        return connect(BusSettings.of(address));
    }

    public static GridAppsD connect(BusSettings settings) {
        return new GridAppsD(BrokerConnection.open(settings));
    }

    public void send(String channel, Object message) {
        bus.send(message(channel, message));
    }

    /** Subscribes to a channel, in which {@code *} is one word and a final {@code >} is any number. */
    public Subscription subscribe(String channel, Handler<GridMessage> handler) {
        return bus.subscribe(source(channel), message -> {
            Destination to = message.destination();
            Map<String, @Nullable Object> headers =
                    message.properties().headers().toMap();
            handler.onMessage(new GridMessage((to.isQueue() ? QUEUE : TOPIC) + to.key(), headers, json(message)));
        });
    }

    /** As {@link #getResponse(String, Object, Duration)}, within the connection's timeout. */
    public JsonNode getResponse(String channel, Object request) {
        return getResponse(channel, request, bus.settings().timeout());
    }

    /**
     * Sends a request and returns its answer, as a text node if that is not JSON.
     *
     * @throws BusTimeoutException if none comes in time
     */
    public JsonNode getResponse(String channel, Object request, Duration timeout) {
        return json(bus.request(message(channel, request), timeout));
    }

    /** Answers a channel's requests, one at a time. Several services on one queue share them. */
    public Subscription serve(String channel, Service service) {
        return bus.subscribe(source(channel), request -> {
            byte[] answer;
            try {
                answer = bytes(service.answer(json(request)));
            } catch (Exception e) {
                bus.settings().report(Failures.of("the service of " + channel + " failed", e));
                answer = bytes(Map.of("error", Map.of("message", Failures.describe(e))));
            }
            request.reply(answer).ifPresent(bus::send);
        });
    }

    @Override
    public void close() {
        bus.close();
    }

    private Message message(String channel, Object content) {
        Message message = Message.of(destination(channel), bytes(content));
        String user = bus.settings().user();
        return user == null
                ? message
                : message.with(p -> p.header("GOSS_HAS_SUBJECT", "True").header("GOSS_SUBJECT", user));
    }

    private static Destination destination(String channel) {
        if (channel.startsWith(TOPIC)) {
            return Destination.topic(channel.substring(TOPIC.length()));
        }
        return Destination.queue(channel.startsWith(QUEUE) ? channel.substring(QUEUE.length()) : channel);
    }

    private static Source source(String channel) {
        Destination named = destination(channel);
        return named.isQueue()
                ? Source.queue(named.key())
                : Source.topic(named.key().replaceFirst("(^|\\.)>$", "$1#"));
    }

    private static byte[] bytes(@Nullable Object content) {
        return content instanceof String text ? text.getBytes(UTF_8) : Json.bytes(content);
    }

    private static JsonNode json(Message message) {
        try {
            return Json.read(message.text());
        } catch (IllegalArgumentException e) {
            return TextNode.valueOf(message.text());
        }
    }
}
