package io.turnout.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.server.api.Api;
import io.turnout.server.api.Servers;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JournalFailureTest {
    private static final String PUBLISH = "exchanges/%2F/amq.default/publish";
    private static final String MESSAGE =
            "{'routing_key':'q','payload_encoding':'string','payload':'x','properties':{'delivery_mode':2}}";

    @Test
    void aFailedSyncShowsInEveryCheckAndInTheStop(@TempDir Path data) {
        Set<Thread> others = Thread.getAllStackTraces().keySet();
        TurnoutServer server = Servers.start(new ServerSettings().data(data));
        try {
            Api api = Api.guest(server.address(Endpoint.HTTP).getPort());
            api.call("PUT", "queues/%2F/q", "{'durable':true}");
            assertThat(api.page("/health").statusCode()).isEqualTo(200);
            assertThat(api.page("/metrics").body()).contains("turnout_journal_failed 0.0");

            // An interrupt closes the file under the next sync.
            Thread.getAllStackTraces().keySet().stream()
                    .filter(thread -> thread.getName().equals("turnout-journal-sync") && !others.contains(thread))
                    .forEach(Thread::interrupt);
            assertThat(api.send("POST", PUBLISH, MESSAGE).statusCode()).isEqualTo(503);

            assertThat(api.page("/health").statusCode()).isEqualTo(503);
            assertThat(api.status("health/checks/virtual-hosts")).isEqualTo(503);
            assertThat(api.send("GET", "health/checks/alarms", "").body()).contains("the journal has failed");
            assertThat(api.page("/metrics").body()).contains("turnout_journal_failed 1.0", "turnout_blocked 1.0");
            assertThat(api.send("PUT", "queues/%2F/r", "{'durable':true}").body())
                    .contains("the journal has failed");
        } finally {
            assertThatThrownBy(server::close).hasMessageContaining("on disk only up to");
        }
    }
}
