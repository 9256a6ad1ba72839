package io.turnout.examples;

import io.turnout.engine.Engine;
import io.turnout.engine.Publisher;
import io.turnout.journal.Journal;
import io.turnout.transport.amqp.Amqp;
import io.turnout.transport.common.WireServer;
import io.turnout.transport.stomp.Stomp;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;

/**
 * A service with its own engine, a journal in the given directory, and AMQP and STOMP listeners. It answers each
 * {@code order.<id>} with {@code shipped.<id>}, until its standard input ends.
 */
public final class EmbeddedService {
    private EmbeddedService() {}

    public static void main(String[] args) throws IOException {
        try (Engine engine = Engine.start()) { // closing it closes the listeners and the journal too
            Journal journal = Journal.attach(engine, Path.of(args[0]));
            Publisher publisher = engine.publisher();
            engine.subscribe("order.*", order -> publisher.publish("shipped." + order.word(1), order.body()));

            WireServer server = WireServer.builder(engine)
                    .journal(journal)
                    .listen(Amqp.protocol(), new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                    .listen(Stomp.protocol(), new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                    .start();
            System.out.println("AMQP port " + server.address("amqp").getPort());
            System.out.println("STOMP port " + server.address("stomp").getPort());

            System.in.transferTo(OutputStream.nullOutputStream());
            journal.replay().run(event -> System.out.println("Recorded " + event.key()));
        }
    }
}
