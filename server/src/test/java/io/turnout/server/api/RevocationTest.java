package io.turnout.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.server.Endpoint;
import io.turnout.server.TurnoutServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RevocationTest {
    @AutoClose
    private final TurnoutServer server = Servers.inMemory();

    @Test
    void aTopicPermissionForEveryVirtualHostIsNotSaidToBeGoneFromOne() {
        Api guest = Servers.guest(server);
        guest.call("POST", "definitions", """
                {'users':[{'name':'ann','tags':''}],
                 'topic_permissions':[{'user':'ann','vhost':'*','exchange':'amq.topic','write':'a','read':'a'}]}
                """);

        for (String path : List.of("topic-permissions/%2F/ann", "topic-permissions/%2F/ann/amq.topic")) {
            assertThat(guest.send("DELETE", path, "").body()).contains("bad_request", "every virtual host");
        }
        assertThat(guest.status("topic-permissions/%2F/ann")).isEqualTo(200);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            DELETE | users/ann           | {}                                      | vhosts/made     | 401
            PUT    | users/ann           | {'tags':'administrator','password':'b'} | vhosts/made     | 401
            PUT    | permissions/%2F/ann | {'configure':'','write':'','read':''}   | queues/%2F/made | 401
            DELETE | permissions/%2F/ann | {}                                      | queues/%2F/made | 401
            PUT    | permissions/%2F/ann | {'configure':'m','write':'','read':''}  | queues/%2F/made | 201
            """)
    void aRequestMeetsAChangeThatCameBeforeItsBody(String method, String path, String change, String made, int status)
            throws IOException {
        Api guest = Servers.guest(server);
        guest.call("PUT", "users/ann", "{'tags':'administrator','password':'a'}");
        guest.call("PUT", "permissions/%2F/ann", "{'configure':'.*','write':'.*','read':'.*'}");
        String head = "PUT /api/" + made + " HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\n"
                + "Content-Length: 2\r\nAuthorization: " + Api.basic("ann", "a") + "\r\n\r\n";

        try (Socket socket = new Socket()) {
            socket.connect(server.address(Endpoint.HTTP));
            BufferedReader answers = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
            socket.getOutputStream().write(head.getBytes(UTF_8));
            assertThat(answers.readLine() + answers.readLine()).isEqualTo("HTTP/1.1 100 Continue");

            guest.call(method, path, change);
            socket.getOutputStream().write("{}".getBytes(UTF_8));

            assertThat(answers.readLine()).startsWith("HTTP/1.1 " + status);
        }
        assertThat(guest.status(made)).isEqualTo(status == 201 ? 200 : 404);
    }
}
