package io.turnout.server.console;

import static io.turnout.server.console.Site.send;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.turnout.broker.User;
import io.turnout.server.Endpoint;
import io.turnout.server.ServerSettings;
import io.turnout.server.api.Api;
import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class LoginTest {
    @AutoClose
    private final Site site = new Site(new ServerSettings().inMemory(), User.of("plain", "plain"), Site.manager("ann"));

    @Test
    void onlyThePagesOwnFilesNeedNoLogin() {
        HttpResponse<String> page = send(site.request("/"));
        assertThat(page.body()).contains("<title>Turnout</title>");
        assertThat(page.headers().firstValue("content-security-policy").orElseThrow())
                .contains("default-src 'none'")
                .doesNotContain("unsafe");
        assertThat(List.of("Console.class", "..%2Fcli%2Flogging.properties", "js/../index.html", "js", "js/none.js"))
                .allSatisfy(name -> assertThat(
                                send(site.request("/console/files/" + name)).statusCode())
                        .isEqualTo(404));
        for (String path :
                List.of("session", "status", "queues", "routes", "exchanges", "timeline", "tail", "replay")) {
            String method = path.matches("tail|replay") ? "POST" : "GET";
            HttpResponse<String> refusal = send(withToken("guessed", path).method(method, BodyPublishers.noBody()));
            assertThat(refusal.statusCode()).as(path).isEqualTo(401);
            assertThat(refusal.headers().firstValue("www-authenticate")).isEmpty();
        }
    }

    @Test
    void aLoginNeedsThePasswordAndATag() {
        assertThat(logIn("guest", "wrong").statusCode()).isEqualTo(401);
        assertThat(logIn("plain", "plain").body()).contains("Not management user");
    }

    @Test
    void aTokenOutranksAPasswordThatTheBrowserAddsAndCannotRenewItself() {
        String token = Api.parse(logIn("ann", "ann").body()).get("token").asText();
        String remembered = Api.basic("guest", "guest");

        assertThat(send(withToken(token, "session").header("Authorization", remembered))
                        .body())
                .contains("\"user\":\"ann\"");
        assertThat(send(withToken("ended", "session").header("Authorization", remembered))
                        .statusCode())
                .isEqualTo(401);
        assertThat(send(withToken(token, "session").POST(BodyPublishers.noBody()))
                        .statusCode())
                .isEqualTo(400);
    }

    @Test
    void slowedLoginsDoNotKeepAnotherUserOut() throws IOException {
        String guess = "POST /console/api/session HTTP/1.1\r\nHost: localhost\r\nAuthorization: "
                + Api.basic("plain", "wrong") + "\r\n\r\n";
        List<Socket> guessers = new ArrayList<>();
        try {
            for (int i = 0; i < 30; i++) {
                guessers.add(new Socket());
                guessers.get(i).connect(site.server.address(Endpoint.HTTP));
                guessers.get(i).getOutputStream().write(guess.getBytes(UTF_8));
            }

            assertThat(logIn("guest", "guest").statusCode()).isEqualTo(200);
        } finally {
            for (Socket guesser : guessers) {
                guesser.close();
            }
        }
    }

    @Test
    void aLogoutEndsTheSessionAndItsTails() {
        String token = Api.parse(logIn("guest", "guest").body()).get("token").asText();
        assertThat(send(withToken(token, "session")).body()).contains("\"user\":\"guest\"");
        Iterator<JsonNode> tail = Site.updates(withToken(token, "tail?vhost=/&exchange=amq.topic&pattern=a"))
                .iterator();
        JsonNode last = tail.next();

        send(withToken(token, "session").DELETE());

        while (tail.hasNext()) {
            last = tail.next();
        }
        assertThat(last.get("error").asText()).contains("session has ended");
        assertThat(send(withToken(token, "session")).statusCode()).isEqualTo(401);
    }

    private HttpRequest.Builder withToken(String token, String path) {
        return site.request("/console/api/" + path).header("X-Console-Session", token);
    }

    private HttpResponse<String> logIn(String name, String password) {
        return send(site.request("/console/api/session")
                .header("Authorization", Api.basic(name, password))
                .POST(BodyPublishers.noBody()));
    }
}
