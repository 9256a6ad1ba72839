package io.turnout.server.console;

import static io.turnout.server.console.Chromium.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import io.turnout.broker.User;
import io.turnout.server.ServerSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

@Tag("interop")
class ConsoleInChromiumTest {
    private static final String MARKUP = "<img src=x onerror=alert(1)>";

    private static Chromium browser;
    private Site site;

    @BeforeAll
    static void startBrowser() throws IOException {
        browser = new Chromium();
    }

    @AfterAll
    static void stopBrowser() {
        browser.close();
    }

    @BeforeEach
    void logIn(@TempDir Path data) {
        site = new Site(new ServerSettings().data(data), Site.manager("þóra"), User.of("plain", "plain"));
        browser.page.get(site.origin());
        logIn("guest", "guest");
        browser.find("nav");
    }

    @AfterEach
    void nothingLeftTheServerAndNothingWentWrong() {
        try (Site closing = site) {
            browser.page.get("about:blank");
            List<String> errors = browser.takeErrors();
            assertThat(browser.takeRequests()).isNotEmpty().allMatch(url -> url.startsWith(closing.origin() + "/"));
            assertThat(errors).isEmpty();
        }
    }

    @Test
    void theOverviewChartsRatesAndLatency() throws Exception {
        site.channel().basicConsume(bind("q", "#"), true, (tag, message) -> {}, tag -> {});

        eventually(() -> {
            site.publish("k", "");
            assertThat(browser.texts(".legend"))
                    .anyMatch(text -> text.matches("Delivered[1-9].*"))
                    .anyMatch(text -> text.matches("p99[1-9].*s"));
        });
        assertThat(browser.texts(".waiting")).isEmpty();
    }

    @Test
    void aSlowConsumerIsNamedAndATypedKeyLightsItsRoute() throws Exception {
        browser.press("Queues");
        eventually(() -> assertThat(browser.texts(".empty h3")).containsExactly("No queues", "No subscribers"));
        Channel channel = site.channel();
        channel.basicQos(1);
        channel.basicConsume(bind(MARKUP, "a.*"), false, (tag, message) -> {}, tag -> {});
        bind("other", "b.#");
        site.server.engine().subscription("#.z").name("inside").start(event -> {});
        IntStream.range(0, 3).forEach(i -> site.publish("a.b", ""));
        eventually(() -> assertThat(browser.texts("td")).contains(MARKUP, "At its prefetch limit", "inside"));

        browser.press("Routes");
        browser.type("key", "a.z");
        eventually(() -> assertThat(browser.texts(".node.lit .clip"))
                .hasSize(6)
                .contains("amq.topic", "a.*", MARKUP, "#.z", "inside"));
        browser.type("key", "nowhere");
        eventually(() -> assertThat(browser.texts("h2")).containsExactly("Reaches no queue or subscription"));
    }

    @Test
    void whatATailShowsStaysText() throws Exception {
        browser.press("Live tail");
        browser.type("pattern", "#", Keys.ENTER);
        eventually(() -> assertThat(browser.texts("h2")).containsExactly("Listening"));
        Channel channel = site.channel();
        channel.basicPublish("amq.topic", "binary", null, new byte[] {0, (byte) 0xFF});
        channel.basicPublish("amq.topic", "huge", null, new byte[8 << 20]);
        Map<String, Object> headers = Map.of(MARKUP, Long.MAX_VALUE);
        channel.basicPublish(
                "amq.topic",
                MARKUP + "\u202e\n",
                new AMQP.BasicProperties.Builder().headers(headers).build(),
                "</pre><script>alert(1)</script>\033[2J".getBytes(UTF_8));
        eventually(
                () -> assertThat(browser.texts(".event > span")).contains("00 ff", "8 MiB", MARKUP + "\\u{202e}\\n"));

        browser.find(".event-list").sendKeys(Keys.ARROW_DOWN);
        assertThat(browser.texts(".details pre")).containsExactly("</pre><script>alert(1)</script>\\u{1b}[2J");
        assertThat(browser.texts(".details dt, .details dd")).contains(MARKUP, "9223372036854775807");
        browser.find(".event-list").sendKeys(Keys.ARROW_DOWN);
        assertThat(browser.texts(".details p")).containsExactly("The first 4 KiB of 8 MiB.");
        assertThat(browser.texts("main img, main script")).isEmpty();

        IntStream.range(0, 50_000).forEach(i -> site.publish("flood", ""));
        eventually(() -> assertThat(browser.texts(".card .badge")).contains("50,003 matched"));
        assertThat(browser.texts(".dropped.warning")).hasSize(1);
    }

    @Test
    void aRangeIsChosenBrowsedAndRepublished() throws Exception {
        IntStream.range(0, 150).forEach(i -> site.publish("early", ""));
        Thread.sleep(1000);
        site.publish("late", "");
        site.server.journal().orElseThrow().sync();
        Channel channel = site.channel();
        String copies = channel.queueDeclare().getQueue();
        channel.queueBind(copies, "amq.fanout", "");

        browser.press("Journal");
        browser.press("Later");
        eventually(() -> assertThat(browser.texts("[role=status]")).contains("101 to 151"));
        browser.find(".bars").sendKeys(Keys.END);
        eventually(() -> assertThat(browser.texts(".event > :nth-child(2)")).containsExactly("late"));
        browser.press("Replay…");
        browser.find("[name=target] [value=exchange]").click();
        browser.find("[name=into] [value='amq.fanout']").click();
        assertThat(browser.texts("dialog p")).singleElement().asString().startsWith("Events of amq.topic that match #");
        browser.press("Republish");

        eventually(() -> assertThat(browser.texts("[role=status]")).contains("Finished: 1 event republished"));
        assertThat(channel.messageCount(copies)).isOne();
    }

    @Test
    void refusalsAndALostServerAreSaidPlainly() throws InterruptedException {
        site.publish("k", "");
        site.server.journal().orElseThrow().sync();
        browser.press("Log out");
        logIn("þóra", "wrong");
        eventually(() -> assertThat(browser.texts(".notice")).containsExactly("That name and password were refused."));
        logIn("plain", "plain");
        eventually(() ->
                assertThat(browser.texts(".notice")).singleElement().asString().contains("needs the management"));
        logIn("þóra", "þóra");
        eventually(() -> assertThat(browser.texts("h2")).containsExactly("Messages a second", "Backlog"));
        browser.press("Journal");
        eventually(() -> assertThat(browser.texts(".notice"))
                .singleElement()
                .asString()
                .contains("replay in vhost '/' refused"));

        site.server.close();

        eventually(() -> assertThat(browser.texts("[role=status]")).contains("Disconnected"));
        browser.page.get("about:blank");
        assertThat(browser.takeErrors()).isNotEmpty().allMatch(error -> error.contains("Failed to load resource"));
    }

    private static void logIn(String name, String password) {
        browser.type("name", name);
        browser.type("password", password, Keys.ENTER);
    }

    private String bind(String queue, String pattern) throws Exception {
        Channel channel = site.channel();
        channel.queueDeclare(queue, false, false, false, null);
        channel.queueBind(queue, "amq.topic", pattern);
        return queue;
    }
}
