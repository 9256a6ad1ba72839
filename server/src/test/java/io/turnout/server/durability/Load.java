package io.turnout.server.durability;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.MessageProperties;
import com.rabbitmq.client.ShutdownSignalException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/** Publishers of confirmed, persistent messages. Each goes on until its server dies. */
final class Load {
    private static final int WINDOW = 50;

    private Load() {}

    static void overAmqp(Channel channel, Numbered messages) throws InterruptedException, TimeoutException {
        try {
            channel.confirmSelect();
            while (true) {
                List<Long> window =
                        Stream.generate(messages::take).limit(WINDOW).toList();
                for (long number : window) {
                    byte[] body = messages.body(number).getBytes(UTF_8);
                    channel.basicPublish(
                            "", Numbered.queueOf(number), MessageProperties.MINIMAL_PERSISTENT_BASIC, body);
                }
                assertThat(channel.waitForConfirms(60_000)).isTrue();
                messages.confirmed.addAll(window);
            }
        } catch (IOException | ShutdownSignalException killed) {
            // That is how every round ends.
        }
    }

    static void overStomp(int port, Numbered messages) {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            BufferedReader in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
            send(socket, "CONNECT\naccept-version:1.2\nhost:/\nlogin:guest\npasscode:guest", "");
            for (int i = 0; i < WINDOW; i++) {
                sendNext(socket, messages);
            }
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                assertThat(line).doesNotContain("ERROR");
                if (line.matches("receipt-id:\\d+;")) { // a line that the kill cut short has no semicolon
                    messages.confirmed.add(Long.valueOf(line.replaceAll("\\D", "")));
                    sendNext(socket, messages);
                }
            }
        } catch (IOException killed) {
            // That is how every round ends.
        }
    }

    private static void sendNext(Socket socket, Numbered messages) throws IOException {
        long number = messages.take();
        String head =
                "SEND\ndestination:/queue/%s\npersistent:true\nreceipt:%d;".formatted(Numbered.queueOf(number), number);
        send(socket, head, messages.body(number));
    }

    private static void send(Socket socket, String head, String body) throws IOException {
        socket.getOutputStream().write((head + "\n\n" + body + "\0").getBytes(UTF_8));
    }
}
