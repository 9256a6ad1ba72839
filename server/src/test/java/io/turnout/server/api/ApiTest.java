package io.turnout.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.server.ServerSettings;
import io.turnout.server.TurnoutServer;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ApiTest extends ApiContract {
    private static TurnoutServer server;

    @BeforeAll
    static void start(@TempDir Path directory) {
        server = Servers.start(new ServerSettings().data(directory));
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Override
    Api api() {
        return Servers.guest(server);
    }

    @Override
    int amqpPort() {
        return Servers.amqpPort(server);
    }

    @Test
    void whatTurnoutLacksIsRefused() {
        Script.run(api(), """
                GET policies -> 501 {'reason':'Turnout does not have RabbitMQ\\u0027s policies'}
                PUT policies/%2F/ha {'pattern':'.*','definition':{'ha-mode':'all'}} -> 501
                PUT parameters/shovel/%2F/move {'value':{}} -> 501
                PUT vhost-limits/%2F/max-queues {'value':1} -> 501
                PUT vhosts/traced {'tracing':true} -> 400
                PUT vhosts/quorate {'default_queue_type':'quorum'} -> 400
                PUT exchanges/%2F/late {'type':'x-delayed-message'} -> 400
                PUT queues/%2F/mine {'exclusive':true} -> 400
                PUT queues/%2F/typo {'durabel':false} -> 400
                PUT exchanges/%2F/typo {'type':'topic','argument':{'alternate-exchange':'x'}} -> 400
                POST bindings/%2F/e/amq.topic/e/amq.fanout {'routingkey':'a.#'} -> 400
                PUT users/typo {'pasword':'x','tags':''} -> 400
                GET vhosts/traced -> 404
                GET queues/%2F/typo -> 404
                DELETE vhosts/%2F -> 400
                """);
    }

    @Test
    void aConditionThatIsMisspeltDeletesNothing() {
        Script.run(api(), """
                PUT queues/%2F/precious {} -> 201
                DELETE queues/%2F/precious?if-empty=yes -> 400
                DELETE queues/%2F/precious?if_empty=true -> 400
                GET queues/%2F/precious -> 200
                """);
    }

    @ParameterizedTest
    @MethodSource("endlessExpressions")
    void aFilterThatWouldKeepACoreBusyIsRefused(String expression) {
        api().call("PUT", "queues/%2F/" + "a".repeat(60), "{}");

        assertThat(api().status("queues?page=1&use_regex=true&name=" + URLEncoder.encode(expression, UTF_8)))
                .isEqualTo(400);
    }

    static List<String> endlessExpressions() {
        return List.of(".*a".repeat(8) + "b", "(|)".repeat(99) + "(?!)", "(?:(?:^{99999}){99999}){99999}");
    }

    @Test
    void aMisspeltOrContraryFieldOfAPermissionIsRefusedAndChangesNothing() {
        api().call("PUT", "users/typist", "{'tags':'','password':'p'}");

        assertThat(api().send("PUT", "permissions/%2F/typist", "{'configure':'','write':'','read':'','replai':false}")
                        .body())
                .contains("replai");
        assertThat(api().send(
                                "PUT",
                                "topic-permissions/%2F/typist",
                                "{'exchange':'amq.topic','write':'','read':'','configure':''}")
                        .body())
                .contains("configure");
        String grant = "'vhost':'/','configure':'','write':'','read':''";
        assertThat(api().send("POST", "definitions", "{'permissions':[{'user':'typist','replai':false," + grant + "}]}")
                        .body())
                .contains("replai");
        assertThat(api().send("PUT", "permissions/%2F/typist", "{'user':'other'," + grant + "}")
                        .body())
                .contains("the path names 'typist'");
        assertThat(api().status("permissions/%2F/typist")).isEqualTo(404);
        assertThat(api().status("topic-permissions/%2F/typist")).isEqualTo(404);
    }

    @Test
    void textPastTheLimitIsRefusedBeforeAPermissionIsMatchedWithIt() {
        api().call("PUT", "users/wordy", "{'tags':'management','password':'p'}");
        api().call("PUT", "permissions/%2F/wordy", "{'configure':'','write':'^amq','read':'^amq'}");
        api().call("PUT", "topic-permissions/%2F/wordy", "{'exchange':'amq.topic','write':'','read':'^(a|b)*$'}");
        Api wordy = api().as("wordy", "p");
        String key = "{'routing_key':'" + "a".repeat(500_000) + "'}";

        assertThat(wordy.send("POST", "bindings/%2F/e/amq.topic/e/amq.fanout", key)
                        .body())
                .contains("key is longer than the limit of 255 bytes");
        assertThat(wordy.send("POST", "bindings/%2F/e/amq.topic/q/" + "a".repeat(3000), "{}")
                        .body())
                .contains("name is longer than the limit of 255 bytes");
        api().call("DELETE", "users/wordy", "");
    }

    @Test
    void noErrorQuotesAPassword() {
        assertThat(api().send("PUT", "users/x", "{'tags':'','password':hunter2}")
                        .body())
                .contains("not valid JSON at line 1")
                .doesNotContain("hunter2");
        assertThat(api().send("PUT", "users/x", "{'tags':'','password_hash':'hunter2!'}")
                        .body())
                .contains("password_hash")
                .doesNotContain("hunter2");
    }
}
