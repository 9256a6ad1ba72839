package io.turnout.server.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import io.turnout.broker.User;
import io.turnout.server.Endpoint;
import io.turnout.server.ServerSettings;
import io.turnout.server.TurnoutServer;
import io.turnout.server.api.Api;
import io.turnout.server.api.Servers;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/** A server with AMQP and HTTP on loopback, and clients for both. Each user's password is its name. */
public final class Site implements AutoCloseable {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public final TurnoutServer server;
    private final List<Connection> connections = new ArrayList<>();

    public Site(ServerSettings settings, User... others) {
        settings.user(User.guest());
        Stream.of(others).forEach(settings::user);
        server = Servers.start(settings);
    }

    public static User manager(String name) {
        return User.of(name, name).withTags(List.of(User.MANAGEMENT));
    }

    public String origin() {
        return "http://127.0.0.1:" + server.address(Endpoint.HTTP).getPort();
    }

    public Channel channel() throws IOException, TimeoutException {
        Connection connection = Servers.connect(Servers.amqpPort(server), "guest", "guest", "/");
        connections.add(connection);
        return connection.createChannel();
    }

    public void publish(String key, String body) {
        server.engine().publisher().publish(key, body.getBytes(UTF_8));
    }

    public HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(origin() + path));
    }

    public HttpRequest.Builder request(String user, String path) {
        return request(path).header("Authorization", Api.basic(user, user));
    }

    public static HttpResponse<String> send(HttpRequest.Builder request) {
        return send(request, BodyHandlers.ofString());
    }

    JsonNode get(String user, String apiPath) {
        HttpResponse<String> response = send(request(user, "/console/api/" + apiPath));
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return Api.parse(response.body());
    }

    Stream<JsonNode> updates(String user, String apiPath) {
        return updates(request(user, "/console/api/" + apiPath));
    }

    static Stream<JsonNode> updates(HttpRequest.Builder request) {
        HttpResponse<Stream<String>> response =
                send(request.POST(HttpRequest.BodyPublishers.noBody()), BodyHandlers.ofLines());
        assertThat(response.statusCode()).isEqualTo(200);
        return response.body().filter(line -> line.startsWith("data:")).map(line -> Api.parse(line.substring(5)));
    }

    private static <T> HttpResponse<T> send(HttpRequest.Builder request, BodyHandler<T> body) {
        return HTTP.sendAsync(request.build(), body).join();
    }

    @Override
    public void close() {
        connections.forEach(Connection::abort);
        server.close();
    }
}
