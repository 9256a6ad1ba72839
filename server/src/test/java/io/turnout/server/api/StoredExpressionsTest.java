package io.turnout.server.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.server.ServerSettings;
import io.turnout.server.TurnoutServer;
import io.turnout.server.security.Logs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoredExpressionsTest {
    @Test
    void oneThatNewInputCannotHaveOpensWithAWarningAndAllowsNothing(@TempDir Path data) throws IOException {
        Files.writeString(data.resolve("accounts.json"), Api.quoted("""
                {'turnout_accounts_format':1,
                 'users':[{'name':'ann','password':'ann','tags':'management'}],
                 'permissions':[{'user':'ann','vhost':'/','configure':'[a-z&&[^b]]','write':'.*','read':'.*'}],
                 'topic_permissions':[{'user':'ann','vhost':'/','exchange':'amq.topic','write':'[a[b]]?','read':''}]}
                """));

        try (Logs logs = new Logs();
                TurnoutServer server = Servers.start(new ServerSettings().data(data))) {
            assertThat(logs.text()).contains("ann allows nothing", "'[a-z&&[^b]]'", "'[a[b]]?'");
            Script.run(Servers.guest(server), """
                    ann PUT queues/%2F/a {} -> 401
                    ann PUT queues/%2F/b%5D {} -> 401
                    ann POST exchanges/%2F/amq.topic/publish {'routing_key':'','payload':'','payload_encoding':'string','properties':{}} -> 400
                    ann POST exchanges/%2F/amq.direct/publish {'routing_key':'','payload':'','payload_encoding':'string','properties':{}} -> 200
                    PUT permissions/%2F/ann {'configure':'[a-z&&[^b]]','write':'','read':''} -> 400
                    PUT topic-permissions/%2F/ann {'exchange':'amq.topic','write':'[a[b]]?','read':''} -> 400
                    PUT permissions/%2F/ann {'configure':'^(?P<t>[[:lower:]])','write':'','read':''} -> 204
                    ann PUT queues/%2F/a {} -> 201
                    """);
        }
        assertThat(Servers.stored(data).export()).contains("[a[b]]?");
    }
}
