package io.turnout.server.durability;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.MessageProperties;
import com.rabbitmq.client.ShutdownSignalException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A consumer, and publishers of confirmed, persistent messages over AMQP and STOMP, for one life of a server. */
final class Load implements AutoCloseable {
    private static final int WINDOW = 50;
    private static final int MOST_MESSAGES = 200_000;

    private final Audit audit;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final ConcurrentLinkedQueue<Future<?>> clients = new ConcurrentLinkedQueue<>();
    private volatile boolean stopping;

    /** Starts without waiting, since the server may stop answering at any moment. */
    Load(Served server, Audit audit) {
        this.audit = audit;
        List<String> toRead = audit.startLife();
        int stompPort = server.port("stomp");
        run(() -> {
            Channel channel = server.connect().createChannel();
            for (String queue : Numbered.QUEUES) {
                channel.queueDeclare(queue, true, false, false, null);
            }
            for (String queue : toRead) {
                audit.consume(channel, queue);
            }
            run(() -> overStomp(stompPort, audit.stomp));
            return overAmqp(server.connect(), audit.amqp);
        });
    }

    /** Adds other traffic to this life. */
    void add(Served server, Traffic traffic) {
        run(() -> {
            traffic.run(server, this);
            return null;
        });
    }

    boolean isStopping() {
        return stopping;
    }

    /** Waits until each publisher has had so many more confirms. */
    void awaitConfirms(int count) {
        int amqp = audit.amqp.confirmed.size() + count;
        int stomp = audit.stomp.confirmed.size() + count;
        Served.await(() -> audit.amqp.confirmed.size() >= amqp && audit.stomp.confirmed.size() >= stomp);
    }

    /** Waits for the publishers to end, which takes a server that is dead or confirming. */
    @Override
    public void close() throws Exception {
        stopping = true;
        for (Future<?> client; (client = clients.poll()) != null; ) {
            client.get(1, TimeUnit.MINUTES);
        }
        threads.shutdown();
    }

    /** Runs a client on a thread of its own. */
    void run(Callable<?> client) {
        clients.add(threads.submit(() -> {
            try {
                return client.call();
            } catch (IOException | UncheckedIOException | ShutdownSignalException | IllegalStateException killed) {
                return killed; // which is how most lives end
            }
        }));
    }

    private Void overAmqp(Connection connection, Numbered messages) throws Exception {
        Channel channel = connection.createChannel();
        channel.confirmSelect();
        for (int sent = 0; sent < MOST_MESSAGES && !stopping; sent += WINDOW) {
            List<Long> window = Stream.generate(messages::take).limit(WINDOW).toList();
            for (long number : window) {
                byte[] body = messages.body(number).getBytes(UTF_8);
                channel.basicPublish("", Numbered.queueOf(number), MessageProperties.MINIMAL_PERSISTENT_BASIC, body);
            }
            assertThat(channel.waitForConfirms(90_000)).as("nothing is refused").isTrue();
            messages.confirmed.addAll(window);
        }
        return null;
    }

    private Void overStomp(int port, Numbered messages) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            BufferedReader in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
            send(socket, "CONNECT\naccept-version:1.2\nhost:/\nlogin:guest\npasscode:guest", "");
            int sent = 0;
            for (; sent < WINDOW; sent++) {
                sendNext(socket, messages);
            }
            for (String line; sent < MOST_MESSAGES && !stopping && (line = in.readLine()) != null; ) {
                assertThat(line).doesNotContain("ERROR");
                if (line.matches("receipt-id:\\d+;")) { // a line that the kill cut short has no semicolon
                    messages.confirmed.add(Long.valueOf(line.replaceAll("\\D", "")));
                    sendNext(socket, messages);
                    sent++;
                }
            }
        }
        return null;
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
