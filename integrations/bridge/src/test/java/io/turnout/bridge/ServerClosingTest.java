package io.turnout.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.engine.Publisher;
import io.turnout.engine.properties.PropertiesBuilder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A site's server is closed before its journal and its engine. */
class ServerClosingTest {
    @TempDir
    Path directory;

    @Test
    void theCallersOpenBatchReachesTheQueues() throws Exception {
        try (Site site = new Site(directory);
                Served local = new Served(site)) {
            local.client.declare("kept", Map.of(), "n.#");
            Publisher batch = site.engine.publisher().batch();
            batch.draft("n.x")
                    .properties(new PropertiesBuilder().persistent(true))
                    .publish("0".getBytes(UTF_8));
        }
        try (Site site = new Site(directory);
                Served local = new Served(site)) {
            assertThat(local.client.channel.messageCount("kept")).isOne();
        }
    }

    @Test
    void aHandlerThatWaitsForAFullDiskDoesNotHoldItUp() throws Exception {
        try (Site site = new Site(directory)) {
            Served local = new Served(site);
            site.engine.subscribe("n.#", event -> site.journal.awaitSynced(event.sequence()));
            site.journal.setMinFreeBytes(Long.MAX_VALUE);
            Site.eventually(() -> !site.journal.awaitSynced(
                    site.engine.publisher().publish("n.x", new byte[0]), Duration.ofMillis(50)));
            try {
                assertThat(CompletableFuture.runAsync(local::close)).succeedsWithin(Site.PATIENCE);
            } finally {
                site.journal.setMinFreeBytes(16 << 20);
            }
        }
    }
}
