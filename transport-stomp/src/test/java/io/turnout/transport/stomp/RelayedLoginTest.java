package io.turnout.transport.stomp;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.broker.User;
import io.turnout.broker.Users;
import io.turnout.transport.common.WireServer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RelayedLoginTest extends ServerFixture implements WebSocket.Listener {
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    private final CompletableFuture<String> answer = new CompletableFuture<>();

    @Override
    void configure(WireServer.Builder builder) {
        builder.users(Users.of(User.guest(), User.of("ann", "ann")))
                .listen(Stomp.builder().allowedOrigins(List.of("*")).webSocket(), ANY_PORT);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Origin          | http://localhost:5173 | guest | CONNECTED
            Origin          | https://app.example   | guest | ERROR
            Origin          | https://app.example   | ''    | ERROR
            Origin          | null                  | guest | ERROR
            Origin          | https://app.example   | ann   | CONNECTED
            X-Forwarded-For | 192.0.2.1             | guest | ERROR
            Forwarded       | for=192.0.2.1         | ''    | ERROR
            X-Forwarded-For | 192.0.2.1             | ann   | CONNECTED
            """)
    void guestIsNotForAnotherSitesPageOrAProxy(String header, String value, String user, String expected) {
        WebSocket socket = HTTP.newWebSocketBuilder()
                .header(header, value)
                .buildAsync(URI.create("ws://127.0.0.1:" + port("stomp-ws") + "/"), this)
                .join();

        socket.sendText("CONNECT\nlogin:" + user + "\npasscode:" + user + "\n\n\0", true)
                .join();

        assertThat(answer.orTimeout(60, SECONDS).join()).startsWith(expected);
        socket.abort();
    }

    @Override
    public CompletionStage<?> onText(WebSocket socket, CharSequence text, boolean last) {
        answer.complete(text.toString());
        return null;
    }
}
