package io.turnout.server.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import com.sun.management.ThreadMXBean;
import io.turnout.server.ServerSettings;
import io.turnout.server.console.Site;
import io.turnout.testsupport.LeakGuard;
import io.turnout.testsupport.Ports;
import io.turnout.testsupport.Program;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MetricsTest {
    private static final String ODD_NAME = "a\"b\\c} 1 þ";

    private Site site;
    private Channel channel;

    @BeforeEach
    void publishThreeAndTakeOne(@TempDir Path data) throws Exception {
        site = new Site(new ServerSettings().data(data), Site.manager("ann"));
        scrape(); // which starts the sampling
        channel = site.channel();
        channel.confirmSelect();
        channel.queueDeclare(ODD_NAME, true, false, false, null);
        for (int i = 0; i < 3; i++) {
            channel.basicPublish("", ODD_NAME, null, new byte[10]);
        }
        channel.waitForConfirmsOrDie();
        channel.basicQos(1);
        channel.basicConsume(ODD_NAME, false, (tag, message) -> {}, tag -> {});
        site.server.journal().orElseThrow().sync();
    }

    @AfterEach
    void stop() {
        site.close();
    }

    @Test
    void theNumbersAreThoseOfTheTraffic() {
        await().untilAsserted(() -> assertThat(scrape().lines())
                .contains(
                        "turnout_events_total 3.0",
                        "turnout_messages_published_total 3.0",
                        "turnout_messages_delivered_total 1.0",
                        "turnout_messages_unacked 1.0",
                        "turnout_queue_ready{queue=\"a\\\"b\\\\c} 1 þ\",vhost=\"/\"} 2.0",
                        "turnout_connections 1.0",
                        "turnout_blocked 0.0",
                        "turnout_memory_account_used_bytes{account=\"unacknowledged\"} 72.0",
                        "turnout_journal_events 3.0",
                        "turnout_journal_unsynced_events 0.0",
                        "turnout_delivery_latency_seconds_count 1")
                .anyMatch(line -> line.startsWith("turnout_memory_account_limit_bytes{account=\"output\"}"))
                .anyMatch(line -> line.startsWith("jvm_memory_used_bytes{")));
    }

    @Test
    void onlyAMonitorMayScrape() {
        assertThat(Site.send(site.request("/metrics")).statusCode()).isEqualTo(401);
        assertThat(Site.send(site.request("ann", "/metrics")).statusCode()).isEqualTo(401);
    }

    @Test
    void theLongestLastingQueuesAloneHaveSeries() throws Exception {
        for (int i = 0; i < 210; i++) {
            channel.queueDeclareNoWait("Q" + i, false, false, false, null);
        }
        channel.queueDeclare("Exclusive", false, true, false, null);

        String text = scrape();

        assertThat(text.lines().filter(line -> line.startsWith("turnout_queue_ready{")))
                .hasSize(200);
        assertThat(text).contains("turnout_queues_unlisted 12.0", "1 þ").doesNotContain("Exclusive\"");
    }

    @Test
    @Tag(LeakGuard.COUNTS_GARBAGE)
    void timingDeliveriesMakesNoGarbageOnTheEventLoop() throws Exception {
        Channel fast = site.channel();
        String queue = fast.queueDeclare().getQueue();
        Semaphore received = new Semaphore(0);
        fast.basicConsume(queue, true, (tag, message) -> received.release(), tag -> {});
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long[] loops = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals("turnout-wire"))
                .mapToLong(Thread::getId)
                .toArray();
        assertThat(loops).isNotEmpty();
        long fewestBytes = Long.MAX_VALUE;
        // Early rounds load classes and fill pools.
        for (int round = 0; round < 20 && fewestBytes > 0; round++) {
            long before = LongStream.of(threads.getThreadAllocatedBytes(loops)).sum();
            for (int i = 0; i < 10_000; i++) {
                fast.basicPublish("", queue, null, new byte[10]);
            }
            received.acquire(10_000);
            long after = LongStream.of(threads.getThreadAllocatedBytes(loops)).sum();
            fewestBytes = Math.min(fewestBytes, after - before);
        }

        assertThat(fewestBytes).isZero();
        assertThat(scrape()).containsPattern("turnout_delivery_latency_seconds_count [0-9]{4}");
    }

    @Test
    void noUserOrPasswordIsNamed() {
        assertThat(scrape()).contains("turnout_connections 1.0").doesNotContain("guest", "\"ann\"", "127.0.0.1");
    }

    @Test
    @Tag("interop")
    void promtoolFindsNothingToSay() {
        assertThat(Program.start("promtool", "check", "metrics").input(scrape()).result())
                .isEqualTo(new Program.Result(0, "", ""));
    }

    @Test
    @Tag("interop")
    void prometheusScrapesIt(@TempDir Path work) throws Exception {
        Path config = Files.writeString(work.resolve("prometheus.yml"), """
                scrape_configs:
                  - job_name: turnout
                    scrape_interval: 2s
                    basic_auth: {username: guest, password: guest}
                    static_configs:
                      - targets: ["%s"]
                """.formatted(
                        URI.create(site.origin()).getAuthority()));
        String address = "127.0.0.1:" + Ports.free(1)[0];
        String query =
                "sum(turnout_queue_ready) + count(histogram_quantile(0.5, turnout_delivery_latency_seconds_bucket) > 0)";
        URI ask = URI.create("http://" + address + "/api/v1/query?query=" + URLEncoder.encode(query, UTF_8));
        try (Program prometheus = Program.start(
                "prometheus",
                "--config.file=" + config,
                "--storage.tsdb.path=" + work,
                "--web.listen-address=" + address)) {
            prometheus.awaitLine("Server is ready");
            await().atMost(Duration.ofSeconds(60))
                    .untilAsserted(() -> assertThat(
                                    Site.send(HttpRequest.newBuilder(ask)).body())
                            .contains(",\"3\"]"));
        }
    }

    private String scrape() {
        return Site.send(site.request("guest", "/metrics")).body();
    }
}
