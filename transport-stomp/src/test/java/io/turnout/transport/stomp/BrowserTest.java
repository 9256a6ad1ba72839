package io.turnout.transport.stomp;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.turnout.testsupport.Program;
import io.turnout.transport.common.WireServer;
import io.turnout.transport.stomp.Peer.Frame;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Runs {@code @stomp/stompjs}, which npm fetches, in headless Chromium. */
@Tag("interop")
class BrowserTest extends ServerFixture {
    private static final Path WORK = Path.of("target", "browser").toAbsolutePath();

    @Override
    void configure(WireServer.Builder builder) {
        super.configure(builder.listen(Stomp.webSocket(), ANY_PORT));
    }

    @Test
    void aPageSendsReceivesAndAcknowledges() throws IOException {
        Program.start(
                        "npm",
                        "install",
                        "--prefix",
                        Files.createDirectories(WORK),
                        "--no-audit",
                        "--ignore-scripts",
                        "@stomp/stompjs@7.5.0")
                .output();
        HttpServer site = HttpServer.create(ANY_PORT, 0);
        serve(site, "/page.html", getClass().getResourceAsStream("page.html"));
        serve(
                site,
                "/stomp.umd.js",
                Files.newInputStream(WORK.resolve("node_modules/@stomp/stompjs/bundles/stomp.umd.js")));
        site.start();
        String url = "http://127.0.0.1:" + site.getAddress().getPort() + "/page.html#" + port("stomp-ws");
        try (Program unused = chromium(url)) {
            Peer peer = client().subscribe("1", "/queue/test");
            Frame greeting = peer.message();
            assertThat(greeting.body()).isEqualTo("Þórður");
            assertThat(greeting.headers()).containsEntry("content-length", "9").containsEntry("note", "a:b\nc\rd\\e");

            peer.raw("SEND\ndestination:page\nreply-to:/temp-queue/r\nnote:x\\cy\ncontent-length:4\n\nÞ\0z\0");
            Frame echo = peer.message();
            assertThat(echo.body()).isEqualTo("Þ\0z");
            assertThat(echo.header("note")).isEqualTo("x:y");
        } finally {
            site.stop(0);
        }
    }

    private static void serve(HttpServer site, String path, InputStream source) throws IOException {
        try (source) {
            byte[] content = source.readAllBytes();
            site.createContext(path, exchange -> {
                exchange.sendResponseHeaders(200, content.length);
                exchange.getResponseBody().write(content);
                exchange.close();
            });
        }
    }

    private static Program chromium(String url) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                "chromium",
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--remote-debugging-port=0", // keeps it running once the page has loaded
                "--user-data-dir=" + Files.createTempDirectory(WORK, "profile"),
                url));
        if (System.getProperty("user.name").equals("root")) {
            command.add("--no-sandbox"); // or it refuses to start
        }
        return Program.start(command.toArray());
    }
}
