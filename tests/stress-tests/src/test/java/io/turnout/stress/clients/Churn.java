package io.turnout.stress.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.impl.AMQImpl;
import io.turnout.stress.AmqpScript;
import java.io.IOException;
import java.util.Map;
import java.util.SplittableRandom;

/** Makes connections, channels, queues, exchanges and bindings, never twice by one name, and leaves none behind. */
final class Churn {
    static final int CONNECTIONS_PER_ROUND = 4;

    private final ChildServer server;
    private final SplittableRandom random = new SplittableRandom(11);
    private long rounds;

    Churn(ChildServer server) {
        this.server = server;
    }

    long rounds() {
        return rounds;
    }

    void round() throws IOException {
        String name = "churn-" + rounds++;
        byte[] body = new byte[random.nextInt(20) == 0 ? random.nextInt(200_000) : random.nextInt(2000)];
        random.nextBytes(body);
        try (Peer amqp = server.dial(Dialect.AMQP).logIn().subscribe(name + ".#", random.nextBoolean());
                Peer stomp = server.dial(Dialect.STOMP).logIn().subscribe("*." + name, random.nextBoolean());
                Peer owner = server.dial(Dialect.AMQP).logIn();
                Peer quitter = server.dial(Dialect.number(random.nextInt(2)))) {
            byte[] cut = Dialect.join(quitter.dialect.login(), quitter.dialect.publication(name, body));
            quitter.send(cut, 0, random.nextInt(cut.length));

            declare(owner, name);
            (random.nextBoolean() ? amqp : stomp).publish(name + "." + name, body);
            assertThat(amqp.readBody()).isEqualTo(body);
            assertThat(stomp.readBody()).isEqualTo(body);
            assertThat(owner.readBody()).isEqualTo(body);
            delete(owner, name, body);
            if (random.nextBoolean()) {
                stomp.send("DISCONNECT\n\n\0".getBytes(UTF_8));
                amqp.send(new AmqpScript()
                        .on(0)
                        .add(new AMQImpl.Connection.Close(200, "", 0, 0))
                        .bytes());
                Dialect.await(amqp.in, AMQImpl.Connection.CloseOk.class);
            }
        }
    }

    /** Leads the round's key through an exchange of its own to a named queue, both now and then durable. */
    private void declare(Peer owner, String name) throws IOException {
        boolean durable = random.nextInt(4) == 0;
        Map<String, Object> arguments = random.nextBoolean()
                ? Map.of()
                : Map.of("x-message-ttl", 3_600_000, "x-expires", 3_600_000, "x-max-priority", 3);
        owner.send(new AmqpScript()
                .add(new AMQImpl.Exchange.Declare(0, name, "topic", false, durable, false, false, false, null))
                .add(new AMQImpl.Exchange.Bind(0, name, "amq.topic", name + ".*", false, null))
                .add(new AMQImpl.Queue.Declare(0, name, false, durable, false, false, false, arguments))
                .add(new AMQImpl.Queue.Bind(0, name, name, "#." + name, false, null))
                .add(new AMQImpl.Queue.Bind(0, name, "amq.direct", name, false, null))
                .add(new AMQImpl.Queue.Bind(0, name, "amq.headers", "", false, Map.of(name, 1)))
                .on(2)
                .add(new AMQImpl.Channel.Open(""))
                .add(new AMQImpl.Basic.Consume(0, name, "", false, false, false, false, null))
                .bytes());
        owner.dialect.awaitSubscribed(owner.in);
    }

    /** Deletes them while the queue holds one message that was requeued and one that was never delivered. */
    private static void delete(Peer owner, String name, byte[] body) throws IOException {
        owner.send(new AmqpScript()
                .on(2)
                .add(new AMQImpl.Channel.Close(200, "", 0, 0))
                .on(1)
                .add(new AMQImpl.Confirm.Select(false))
                .publish("amq.direct", name, true, body)
                .add(new AMQImpl.Queue.Unbind(0, name, "amq.direct", name, null))
                .add(new AMQImpl.Exchange.Delete(0, name, false, false))
                .add(new AMQImpl.Queue.Delete(0, name, false, false, false))
                .bytes());
        var deleted = (AMQImpl.Queue.DeleteOk)
                Dialect.await(owner.in, AMQImpl.Queue.DeleteOk.class).getMethod();
        assertThat(deleted.getMessageCount()).isEqualTo(2);
    }
}
