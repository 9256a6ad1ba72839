package io.turnout.server.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.server.TurnoutServer;
import java.net.http.HttpResponse;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArgumentsTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            PUT  | queues/%2F/q | {'durable':true,'arguments':ARGUMENTS}
            POST | definitions  | {'queues':[{'vhost':'/','name':'q','durable':true,'arguments':ARGUMENTS}]}
            """)
    void aQueuesArgumentsAreCheckedAsOverAmqp(String method, String path, String body) {
        String refused = "{'x-queue-type':'quorum','x-delayed-retry-type':'all'}";
        String honoured = "{'x-queue-type':'quorum','x-delivery-limit':-1,'x-consumer-timeout':60000}";
        try (TurnoutServer server = Servers.inMemory()) {
            Api api = Servers.guest(server);

            HttpResponse<String> answer = api.send(method, path, body.replace("ARGUMENTS", refused));
            assertThat(answer.statusCode()).isEqualTo(400);
            assertThat(answer.body()).contains("x-delayed-retry-type");

            api.call(method, path, body.replace("ARGUMENTS", honoured));
            assertThat(api.get("queues/%2F/q").get("arguments")).isEqualTo(Api.parse(Api.quoted(honoured)));
        }
    }
}
