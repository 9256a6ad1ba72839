package io.turnout.server.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.server.Endpoint;
import io.turnout.server.TurnoutServer;
import io.turnout.server.api.Api;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HttpsTest {
    @TempDir
    Path directory;

    @Test
    void aCertificateLogsItsUserInUnlessAPasswordIsGiven() throws Exception {
        Pki pki = new Pki(directory);
        try (TurnoutServer server = serve("optional")) {
            SSLContext ops = pki.clientNamed("CN=ops");

            assertThat(whoAmI(server, ops).body()).contains("\"name\":\"ops\"");
            assertThat(whoAmI(server, ops, "Authorization", Api.basic("ann", "hunter2"))
                            .body())
                    .contains("\"name\":\"ann\"");
            assertThat(whoAmI(server, ops, "Authorization", Api.basic("ops", ""))
                            .statusCode())
                    .isEqualTo(401);
            assertThat(whoAmI(server, ops, "Origin", "https://other.example").statusCode())
                    .isEqualTo(403);
            assertThat(whoAmI(server, pki.clientNamed("CN=nobody")).statusCode())
                    .isEqualTo(401);
            assertThat(whoAmI(server, pki.client(null)).statusCode()).isEqualTo(401);
        }
    }

    @Test
    void whereACertificateIsRequiredAPasswordIsNotEnough() throws Exception {
        Pki pki = new Pki(directory);
        try (TurnoutServer server = serve("required")) {
            String password = Api.basic("ann", "hunter2");

            assertThatThrownBy(() -> whoAmI(server, pki.client(null), "Authorization", password))
                    .isInstanceOf(IOException.class);
            assertThat(whoAmI(server, pki.clientNamed("CN=any"), "Authorization", password)
                            .statusCode())
                    .isEqualTo(200);
        }
    }

    private TurnoutServer serve(String need) throws IOException {
        return Clients.serve(directory, """
                http.listen-tls = "0"
                user = [
                  { name = "ops", certificate-only = true, tags = ["management"] },
                  { name = "ann", password = "hunter2", tags = ["management"] }]
                [tls]
                certificate = "server.pem"
                key = "server.key"
                client-ca = "ca.pem"
                login = "common-name"
                client-certificate = "%s"
                """.formatted(need));
    }

    private static HttpResponse<String> whoAmI(TurnoutServer server, SSLContext tls, String... header)
            throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(
                URI.create("https://127.0.0.1:" + server.address(Endpoint.HTTPS).getPort() + "/api/whoami"));
        if (header.length > 0) {
            request.headers(header);
        }
        return HttpClient.newBuilder().sslContext(tls).build().send(request.build(), BodyHandlers.ofString());
    }
}
