package io.turnout.integrations.gridappsd.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.broker.User;
import io.turnout.broker.Users;
import io.turnout.engine.Engine;
import io.turnout.engine.Publisher;
import io.turnout.transport.common.WireServer;
import io.turnout.transport.stomp.Stomp;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Random;
import java.util.Scanner;
import org.junit.jupiter.api.Test;

/** GridAPPS-D's client leaves a subscription behind for each request, under an id that it may have used before. */
class ManyRequestsTest {
    private static final int REQUESTS = 100_000;
    private static final int IN_FLIGHT = 100;
    private static final String REQUEST = """
            SUBSCRIBE
            id:%d
            destination:/temp-queue/response.%d

            \0SEND
            destination:who.am.i
            reply-to:/temp-queue/response.%<d
            GOSS_SUBJECT:a-token

            \0""";

    @Test
    void oneConnectionMakesAHundredThousandRequests() throws IOException {
        Users users = Users.of(User.guest());
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (Engine engine = Engine.start();
                WireServer server = WireServer.builder(engine)
                        .users(users)
                        .messageHook(new TokenService(users))
                        .listen(Stomp.protocol(), new InetSocketAddress(loopback, 0))
                        .start();
                Socket socket = new Socket(loopback, server.address("stomp").getPort())) {
            Publisher replies = engine.publisher();
            engine.subscription("who.am.i")
                    .exchange(engine.exchange(""))
                    .start(request -> replies.replyTo(request)
                            .publish(request.properties().headers().getSlice("GOSS_SUBJECT")));
            converse(socket);
        }
    }

    private static void converse(Socket socket) throws IOException {
        socket.setSoTimeout(60_000);
        Scanner frames = new Scanner(socket.getInputStream(), UTF_8).useDelimiter("\0");
        socket.getOutputStream().write("STOMP\naccept-version:1.2\n\n\0".getBytes(UTF_8));
        assertThat(frames.next()).startsWith("CONNECTED");
        Random ids = new Random(5);
        for (int first = 0; first < REQUESTS; first += IN_FLIGHT) {
            StringBuilder requests = new StringBuilder();
            for (int request = first; request < first + IN_FLIGHT; request++) {
                requests.append(REQUEST.formatted(ids.nextInt(1_000_000), request));
            }
            socket.getOutputStream().write(requests.toString().getBytes(UTF_8));
            for (int request = first; request < first + IN_FLIGHT; request++) {
                assertThat(frames.next())
                        .contains("\ndestination:/temp-queue/response." + request + "\n")
                        .endsWith("\n\nguest");
            }
        }
    }
}
