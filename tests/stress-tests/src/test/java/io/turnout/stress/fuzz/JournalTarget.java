package io.turnout.stress.fuzz;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import io.turnout.engine.Engine;
import io.turnout.journal.Journal;
import io.turnout.testsupport.Scratch;
import io.turnout.transport.amqp.Amqp;
import io.turnout.transport.common.WireServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** Reads each input as changes to a small journal that holds every sort of event, record and file. */
abstract class JournalTarget extends FuzzTarget {
    JournalImage original;

    private InternalErrors quiet;

    abstract JournalImage change(Choices choices);

    abstract boolean checkJournal(Path directory, JournalImage changed) throws Exception;

    @BeforeAll
    void record(@TempDir Path directory) throws Exception {
        quiet = new InternalErrors();
        for (int run = 0; run < 2; run++) {
            try (Engine engine = Engine.start()) {
                Journal journal = Journal.builder(directory).fileBytes(1 << 20).attach(engine);
                WireServer server = WireServer.builder(engine)
                        .journal(journal)
                        .listen(Amqp.protocol(), new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                        .start();
                useQueues(server.address("amqp"));
                journal.cursor("reader");
            }
        }
        original = JournalImage.read(directory);
    }

    @AfterAll
    void restoreLog() {
        quiet.close();
    }

    @Override
    protected List<byte[]> seeds() {
        return Choices.seeds(30, 12);
    }

    @Override
    protected boolean check(byte[] input) throws Exception {
        return check(change(new Choices(input)));
    }

    final boolean check(JournalImage changed) throws Exception {
        try (Scratch scratch = Scratch.create()) {
            changed.write(scratch.path());
            return checkJournal(scratch.path(), changed);
        }
    }

    private static void useQueues(InetSocketAddress address) throws Exception {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setHost(address.getHostString());
        factory.setPort(address.getPort());
        try (Connection connection = factory.newConnection()) {
            Channel channel = connection.createChannel();
            channel.exchangeDeclare("e", "topic", true);
            channel.queueDeclare("q", true, false, false, Map.of("x-max-priority", 2, "x-max-length-bytes", 99_999));
            channel.queueBind("q", "e", "a.#");
            channel.confirmSelect();
            for (int i = 0; i < 6; i++) {
                var properties = new AMQP.BasicProperties.Builder()
                        .deliveryMode(2)
                        .priority(i % 3)
                        .expiration(i == 4 ? "999999999" : null)
                        .build();
                channel.basicPublish(i == 5 ? "amq.topic" : "e", "a." + i % 2, properties, new byte[i == 3 ? 2100 : i]);
            }
            channel.waitForConfirmsOrDie();
            channel.basicGet("q", true);
        }
    }
}
