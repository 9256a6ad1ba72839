package io.turnout.server.durability;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.turnout.engine.Publisher;
import io.turnout.engine.properties.PropertiesBuilder;
import io.turnout.server.TurnoutServer;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** Runs inside the server that is to be killed, and publishes there what {@link InProcessTraffic} dictates. */
final class InProcessPublisher {
    static final String ANNOUNCEMENT = "in-process publisher on port ";

    /** In place of a queue's name: wait for the last event to be synced, and then answer with a byte. */
    static final String AWAIT_SYNCED = "";

    private InProcessPublisher() {}

    static void start(TurnoutServer server) {
        Thread thread = new Thread(() -> run(server), "in-process publisher");
        thread.setDaemon(true);
        thread.start();
    }

    private static void run(TurnoutServer server) {
        Publisher publisher = server.engine().publisher(server.engine().exchange(""));
        PropertiesBuilder persistent = new PropertiesBuilder().persistent(true);
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            System.out.println(ANNOUNCEMENT + listener.getLocalPort());
            Socket test = listener.accept();
            DataInputStream in = new DataInputStream(new BufferedInputStream(test.getInputStream()));
            for (long sequence = 0; ; ) {
                String queue = in.readUTF();
                if (queue.equals(AWAIT_SYNCED)) {
                    server.journal().orElseThrow().awaitSynced(sequence);
                    test.getOutputStream().write(1);
                } else {
                    byte[] body = in.readUTF().getBytes(UTF_8);
                    sequence = publisher.draft(queue).properties(persistent).publish(body);
                }
            }
        } catch (IOException | InterruptedException e) {
            // The test has hung up.
        }
    }
}
