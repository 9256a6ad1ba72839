package io.turnout.transport.stomp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.turnout.transport.common.WireServer;
import io.turnout.transport.stomp.internal.websocket.Origins;
import io.turnout.transport.stomp.internal.websocket.UpgradeHeaders;
import io.turnout.transport.stomp.internal.websocket.WebSocketFraming;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;

class WebSocketTest extends ServerFixture implements WebSocket.Listener {
    private static final HttpClient HTTP = HttpClient.newHttpClient();
    private static final String SEND = "SEND\ndestination:/topic/t\n";
    private static final String UPGRADE = """
            GET / HTTP/1.1\r
            Host: localhost\r
            Connection: Upgrade\r
            Upgrade: websocket\r
            Sec-WebSocket-Version: 13\r
            Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r
            \r
            """;

    private final BlockingQueue<String> received = new LinkedBlockingQueue<>();
    private final StringBuilder partial = new StringBuilder();

    @Override
    void configure(WireServer.Builder builder) {
        super.configure(builder.listen(Stomp.webSocket(), ANY_PORT).handshakeTimeout(Duration.ofMinutes(10)));
    }

    @Test
    void framesMayBeSplitAndJoinedInAnyWay() throws InterruptedException {
        WebSocket socket = subscribed("0,0");
        for (String part : List.of("SE", "ND\ndestination:/topic/t\nk:a\\", "cb\\nc\\rd\\\\e\n\none\0")) {
            socket.sendText(part, true).join();
        }
        socket.sendText(SEND + "\ntwo\0" + SEND, false)
                .join()
                .sendText("\nÞórður\0", true)
                .join();

        assertThat(next()).contains("\nk:a\\cb\\nc\\rd\\\\e\n").endsWith("\n\none\0");
        assertThat(next()).startsWith("MESSAGE").endsWith("\n\ntwo\0");
        assertThat(next()).startsWith("MESSAGE").endsWith("content-length:9\n\nÞórður\0");
    }

    @Test
    void aBodyThatIsNotTextTravelsAsBinary() throws InterruptedException {
        String body = "\u00ff\0".repeat(1 << 19);
        subscribed("0,0")
                .sendBinary(ISO_8859_1.encode(SEND + "content-length:" + body.length() + "\n\n" + body + "\0"), true)
                .join();
        String message = next();
        assertThat(message.startsWith("binary MESSAGE") && message.endsWith("\n\n" + body + "\0"))
                .isTrue();
    }

    @Test
    void lineEndsAloneKeepTheConnectionUpBothWays() throws InterruptedException {
        WebSocket socket = subscribed("1000,200");
        for (long end = System.nanoTime() + 2_500_000_000L; System.nanoTime() - end < 0; ) {
            assertThat(received.poll(30, SECONDS)).isEqualTo("\n");
            socket.sendText("\n", true).join();
        }
        socket.sendText(SEND + "\nalive\0", true).join();
        assertThat(next()).endsWith("alive\0");
    }

    @Test
    void aBadFrameGetsAnErrorAndAnOrderlyClose() throws InterruptedException {
        subscribed("0,0").sendText("HELLO\n\n\0", true).join();
        assertThat(next()).startsWith("ERROR").contains("unknown command");
        assertThat(next()).isEqualTo("closed 1000");
    }

    @Test
    void pingsAreAnsweredOnlyWhileThePeerReads() {
        EmbeddedChannel channel = new EmbeddedChannel();
        WebSocketFraming.addTo(channel.pipeline(), Origins.of(List.of()));
        byte[] ping = {(byte) 0x89, (byte) 0x80, 0, 0, 0, 0};
        channel.writeInbound(Unpooled.copiedBuffer(UPGRADE, ISO_8859_1));
        channel.releaseOutbound();
        channel.writeInbound(Unpooled.copiedBuffer(ping));
        assertThat(channel.releaseOutbound()).isTrue();

        channel.unsafe().outboundBuffer().setUserDefinedWritability(1, false);
        channel.writeInbound(Unpooled.copiedBuffer(ping));
        assertThat(channel.outboundMessages()).isEmpty();
    }

    @Test
    void aLargeFrameIsNotGatheredBeforeTheLogin() throws IOException {
        byte[] startOf16MiB = {(byte) 0x82, (byte) 0xFF, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0};
        try (Socket socket = new Socket(ANY_PORT.getAddress(), port("stomp-ws"))) {
            socket.setSendBufferSize(64 * 1024);
            socket.getOutputStream().write(UPGRADE.getBytes(ISO_8859_1));
            assertThat(socket.getInputStream().readNBytes(12)).asString().isEqualTo("HTTP/1.1 101");
            socket.getOutputStream().write(startOf16MiB);
            assertThatThrownBy(() -> socket.getOutputStream().write(new byte[15 << 20]))
                    .isInstanceOf(IOException.class);
        }
    }

    @Test
    void headersThatAnUpgradeDoesNotNeedAreDroppedAndTheRestAreFew() throws IOException {
        assertThat(statusWith("a:b\r\n".repeat(1000))).isEqualTo("HTTP/1.1 101");
        assertThat(statusWith("Upgrade: websocket\r\n".repeat(20))).isEqualTo("HTTP/1.1 400");
        assertThat(UpgradeHeaders.decoding().getHeadersFactory().newHeaders().add(HttpHeaderNames.COOKIE, "b"))
                .isEmpty();
    }

    private String statusWith(String headers) throws IOException {
        try (Socket socket = new Socket(ANY_PORT.getAddress(), port("stomp-ws"))) {
            socket.getOutputStream()
                    .write(UPGRADE.replace("\r\n\r\n", "\r\n" + headers + "\r\n")
                            .getBytes(ISO_8859_1));
            return new String(socket.getInputStream().readNBytes(12), ISO_8859_1);
        }
    }

    @Test
    void aLargeMessageNeedNotWaitForConnected() throws InterruptedException {
        String body = "x".repeat(1 << 20);
        open("http://localhost")
                .sendText("CONNECT\n\n\0SUBSCRIBE\ndestination:/topic/t\n\n\0", true)
                .join()
                .sendText(SEND + "\n" + body + "\0", true)
                .join();
        assertThat(next()).startsWith("CONNECTED");
        assertThat(next().endsWith(body + "\0")).isTrue();
    }

    @Test
    void onlyLocalPagesConnectByDefault() {
        assertThat(open("http://localhost:5173").getSubprotocol()).isEqualTo("v12.stomp");
        for (String origin : List.of("https://app.example", "http://localhost.example", "null")) {
            assertThatThrownBy(() -> open(origin))
                    .cause()
                    .isInstanceOfSatisfying(
                            WebSocketHandshakeException.class,
                            refusal -> assertThat(refusal.getResponse().statusCode())
                                    .isEqualTo(403));
        }
    }

    @Test
    void listedOriginsReplaceTheDefault() {
        Origins listed = Origins.of(List.of("HTTPS://App.example:443/"));
        assertThat(List.of("https://app.example", "http://app.example", "https://app.example:1", "http://localhost"))
                .filteredOn(listed::allows)
                .containsExactly("https://app.example");
        assertThat(Origins.of(List.of("*")).allows("null")).isTrue();
        assertThatThrownBy(() -> Origins.of(List.of("app.example"))).hasMessageContaining("not 'app.example'");
    }

    @Test
    void otherRequestsAreToldWhatThePortIsFor() throws IOException {
        for (String request : List.of("GET / HTTP/1.1\r\nHost: x\r\n\r\n", "CONNECT\naccept-version:1.2\n\n\0")) {
            try (Socket socket = new Socket(ANY_PORT.getAddress(), port("stomp-ws"))) {
                socket.getOutputStream().write(request.getBytes(ISO_8859_1));
                assertThat(socket.getInputStream()).asString(ISO_8859_1).contains("400", "STOMP over WebSocket");
            }
        }
    }

    @Override
    public CompletionStage<?> onText(WebSocket socket, CharSequence part, boolean last) {
        partial.append(part);
        if (last) {
            received.add(partial.toString());
            partial.setLength(0);
        }
        socket.request(1);
        return null;
    }

    @Override
    public CompletionStage<?> onBinary(WebSocket socket, ByteBuffer part, boolean last) {
        return onText(socket, (partial.isEmpty() ? "binary " : "") + ISO_8859_1.decode(part), last);
    }

    @Override
    public CompletionStage<?> onClose(WebSocket socket, int status, String reason) {
        received.add("closed " + status);
        return null;
    }

    private WebSocket open(String origin) {
        return HTTP.newWebSocketBuilder()
                .subprotocols("v12.stomp", "v11.stomp")
                .header("Origin", origin)
                .buildAsync(URI.create("ws://127.0.0.1:" + port("stomp-ws") + "/ws"), this)
                .join();
    }

    private WebSocket subscribed(String heartBeat) throws InterruptedException {
        WebSocket socket = open("http://127.0.0.1");
        socket.sendText("CONNECT\naccept-version:1.2\nheart-beat:" + heartBeat + "\n\n\0", true)
                .join();
        socket.sendText("SUBSCRIBE\nid:1\ndestination:/topic/t\nreceipt:r\n\n\0", true)
                .join();
        assertThat(next()).startsWith("CONNECTED");
        assertThat(next()).isEqualTo("RECEIPT\nreceipt-id:r\n\n\0");
        return socket;
    }

    private String next() throws InterruptedException {
        String message = received.poll(30, SECONDS);
        return "\n".equals(message) ? next() : message;
    }
}
