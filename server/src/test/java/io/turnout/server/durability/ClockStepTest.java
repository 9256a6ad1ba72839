package io.turnout.server.durability;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.MessageProperties;
import io.turnout.journal.JournalReader;
import io.turnout.journal.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sets a loaded server's clock back a day. */
class ClockStepTest {
    private final Audit audit = new Audit();

    @TempDir
    Path scratch;

    @Test
    void expiryRetentionAndOrderGoOn() throws Exception {
        Path data = scratch.resolve("data");
        try (Served server = serve(data);
                Load load = new Load(server, audit)) {
            Channel channel = server.connect().createChannel();
            channel.queueDeclare("dead", true, false, false, null);
            Map<String, Object> expiring =
                    Map.of("x-message-ttl", 1000, "x-dead-letter-exchange", "", "x-dead-letter-routing-key", "dead");
            channel.queueDeclare("mortal", true, false, false, expiring);
            load.awaitConfirms(500);
            channel.basicPublish("", "mortal", MessageProperties.MINIMAL_PERSISTENT_BASIC, new byte[1]);
            channel.queueDeclarePassive("mortal");
            setClockBack(1);
            Served.await(() -> earliestTime(data).isBefore(Instant.now().minus(Duration.ofHours(23))));
            Path newest =
                    Served.files(data).stream().reduce((older, newer) -> newer).orElseThrow();
            Served.await(() -> Files.notExists(newest));
            load.close();
            Served.await(() -> channel.messageCount("dead") > 0);
            assertThat(server.kill()).isEmpty();
        }
        setClockBack(2);
        try (Served server = serve(data)) {
            audit.drain(server);
            assertThat(server.stop()).doesNotContain("SEVERE");
        }
        assertThat(audit.check()).isEmpty();
        try (JournalReader journal = JournalReader.open(data)) {
            assertThat(journal.verify(Progress.NONE).damage()).isEmpty();
            assertThat(journal.info().earliestTime()).isBefore(Instant.now().minus(Duration.ofHours(47)));
        }
    }

    private Served serve(Path data) throws IOException {
        String agent = SetClock.flag(scratch.resolve("days-back"));
        return Served.start(data, Served.SMALL_JOURNAL, List.of(), List.of(agent));
    }

    private void setClockBack(int days) throws IOException {
        Files.write(scratch.resolve("days-back"), new byte[days]);
    }

    private static Instant earliestTime(Path data) {
        try (JournalReader journal = JournalReader.open(data)) {
            return Objects.requireNonNullElse(journal.info().earliestTime(), Instant.MAX);
        }
    }
}
