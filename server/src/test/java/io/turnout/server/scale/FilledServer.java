package io.turnout.server.scale;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.turnout.engine.Publisher;
import io.turnout.engine.properties.PropertiesBuilder;
import io.turnout.server.Endpoint;
import io.turnout.server.ServerSettings;
import io.turnout.server.TurnoutServer;
import io.turnout.server.api.Servers;
import io.turnout.server.durability.Served;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;

/** A server that fills a queue from inside, many times faster than a client can. Each body starts with its number. */
final class FilledServer {
    static final String QUEUE = "long";

    private FilledServer() {}

    static Served start(int heapMebibytes, Path data, String... flags) {
        return new Served(SmallHeap.java(heapMebibytes, List.of(flags), FilledServer.class, data));
    }

    /** Returns once that many persistent messages are synced in {@link #QUEUE}, which the caller has declared. */
    static void fill(Served server, int count, int bodyBytes) {
        server.program().input(count + " " + bodyBytes).awaitLine("filled");
    }

    static int numberOf(byte[] body) {
        return ByteBuffer.wrap(body).getInt();
    }

    public static void main(String[] arguments) throws Exception {
        TurnoutServer server = Servers.start(new ServerSettings().data(Path.of(arguments[0])));
        System.out.printf(
                "ready amqp=localhost:%d http=localhost:%d%n",
                Servers.amqpPort(server), server.address(Endpoint.HTTP).getPort());
        String[] order = new String(System.in.readAllBytes(), UTF_8).split(" ", 2);
        ByteBuffer body = ByteBuffer.allocate(Integer.parseInt(order[1]));
        Publisher publisher = server.engine().publisher(server.engine().exchange(""));
        PropertiesBuilder persistent = new PropertiesBuilder().persistent(true);
        long last = 0;
        for (int number = 0, count = Integer.parseInt(order[0]); number < count; number++) {
            last = publisher
                    .draft(QUEUE)
                    .properties(persistent)
                    .publish(body.putInt(0, number).array());
        }
        server.journal().orElseThrow().awaitSynced(last);
        System.out.println("filled");
        server.whenFailed().join();
    }
}
