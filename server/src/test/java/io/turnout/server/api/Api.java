package io.turnout.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.Base64;

/** A client of Turnout's or RabbitMQ's HTTP API on loopback. In the JSON that it is given, ' stands for ". */
public record Api(int port, String user, String password) {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public static Api guest(int port) {
        return new Api(port, "guest", "guest");
    }

    public static String basic(String user, String password) {
        return "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
    }

    public static JsonNode parse(String json) {
        try {
            return new ObjectMapper().readTree(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String quoted(String json) {
        return json.replace('\'', '"');
    }

    Api as(String otherUser, String otherPassword) {
        return new Api(port, otherUser, otherPassword);
    }

    public HttpResponse<String> send(String method, String path, String json) {
        return exchange(method, "/api/" + path, json);
    }

    /** Gets a path outside the API. */
    public HttpResponse<String> page(String path) {
        return exchange("GET", path, "");
    }

    private HttpResponse<String> exchange(String method, String path, String json) {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .header("Authorization", basic(user, password))
                .header("Content-Type", "application/json")
                .method(method, BodyPublishers.ofString(quoted(json)))
                .build();
        return HTTP.sendAsync(request, BodyHandlers.ofString()).join();
    }

    public int status(String path) {
        return send("GET", path, "").statusCode();
    }

    /** Returns the body of an answer that must be a success. */
    public String call(String method, String path, String json) {
        HttpResponse<String> response = send(method, path, json);
        assertThat(response.statusCode()).as(response.body()).isBetween(200, 204);
        return response.body();
    }

    public JsonNode get(String path) {
        return parse(call("GET", path, ""));
    }
}
