package io.turnout.management.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.Session;
import io.turnout.broker.spi.Span;
import io.turnout.engine.Slice;
import io.turnout.management.definitions.UserSession;
import io.turnout.management.http.HttpError;
import io.turnout.management.http.Request;
import io.turnout.management.http.Response;
import io.turnout.management.http.Role;
import io.turnout.management.http.Routes;
import io.turnout.management.json.Fields;
import java.util.Base64;
import java.util.Map;
import java.util.function.Consumer;

/** Publishes and gets single messages, for scripts and checks. */
record MessagesApi(BrokerGateway gateway) {
    private static final int MOST_PER_GET = 10_000;
    private static final String ALIVENESS_QUEUE = "aliveness-test";

    void addTo(Routes routes) {
        routes.post("/api/exchanges/{vhost}/{name}/publish", Role.MANAGEMENT, this::publish)
                .post("/api/queues/{vhost}/{name}/get", Role.MANAGEMENT, this::get)
                .get("/api/aliveness-test/{vhost}", Role.MANAGEMENT, this::testAliveness);
    }

    private Response publish(Request request) {
        Fields message = request.json();
        byte[] body = switch (message.text("payload_encoding")) {
            case "string" -> message.text("payload").getBytes(UTF_8);
            case "base64" -> message.value("payload", Base64.getDecoder()::decode);
            default -> throw message.fault("payload_encoding", "expected string or base64");
        };
        Slice properties = MessageProperties.encode(message.object("properties"));
        try (UserSession userSession = gateway.userSession(request)) {
            String exchange = ExchangesApi.nameIn(request, "name");
            return Response.json(
                    Map.of("routed", userSession.publish(exchange, message.text("routing_key"), properties, body)));
        } catch (BrokerException e) {
            // Here alone RabbitMQ answers a channel's every refusal with 400.
            throw e.code().closesConnection() ? e : new HttpError(400, e.code().number() + " " + e.getMessage());
        }
    }

    private Response get(Request request) {
        Fields asked = request.json();
        Consumer<Session> settle = switch (asked.text("ackmode")) {
            case "ack_requeue_true", "reject_requeue_true" -> session -> session.reject(0, Span.SESSION, true);
            case "ack_requeue_false" -> session -> session.ack(0, Span.SESSION);
            case "reject_requeue_false" -> session -> session.reject(0, Span.SESSION, false);
            default -> throw asked.fault("ackmode", "expected ack_requeue_ or reject_requeue_, then true or false");
        };
        if (!asked.text("encoding").matches("auto|base64")) {
            throw asked.fault("encoding", "expected auto or base64");
        }
        FetchedMessages fetched = new FetchedMessages(
                request,
                asked.number("count", 0, MOST_PER_GET),
                asked.has("truncate") ? asked.number("truncate", 0, Long.MAX_VALUE) : Long.MAX_VALUE);
        try (UserSession userSession = gateway.userSession(request)) {
            userSession.until(session -> fetched.fill(session, request.path("name")));
            Response messages =
                    Response.json(fetched.describe(asked.text("encoding").equals("base64")));
            return settled(userSession, settle, messages);
        }
    }

    private Response testAliveness(Request request) {
        try (UserSession userSession = gateway.userSession(request)) {
            userSession.call(
                    session -> session.topology().declareQueue(ALIVENESS_QUEUE, false, false, false, Map.of()));
            userSession.publish("", ALIVENESS_QUEUE, new Slice(), "test_message".getBytes(UTF_8));
            FetchedMessages fetched = new FetchedMessages(request, 1, 0);
            userSession.until(session -> fetched.fill(session, ALIVENESS_QUEUE));
            if (fetched.isEmpty()) {
                throw new HttpError(503, "the test message did not come back");
            }
            return settled(userSession, session -> session.ack(0, Span.SESSION), Response.json(Map.of("status", "ok")));
        }
    }

    private static Response settled(UserSession userSession, Consumer<Session> settle, Response response) {
        return userSession.call(session -> {
            settle.accept(session);
            return response;
        });
    }
}
