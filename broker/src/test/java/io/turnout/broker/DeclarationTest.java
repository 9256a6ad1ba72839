package io.turnout.broker;

import static io.turnout.broker.Peer.NONE;
import static io.turnout.broker.Peer.assertRefused;
import static io.turnout.broker.spi.ReplyCode.ACCESS_REFUSED;
import static io.turnout.broker.spi.ReplyCode.COMMAND_INVALID;
import static io.turnout.broker.spi.ReplyCode.NOT_ALLOWED;
import static io.turnout.broker.spi.ReplyCode.NOT_FOUND;
import static io.turnout.broker.spi.ReplyCode.PRECONDITION_FAILED;
import static io.turnout.broker.spi.ReplyCode.RESOURCE_LOCKED;
import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.broker.spi.Span;
import io.turnout.broker.spi.Topology;
import io.turnout.engine.Binding;
import io.turnout.engine.Exchange;
import io.turnout.engine.ExchangeType;
import io.turnout.engine.VirtualHost;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DeclarationTest extends InMemory {
    private final Topology topology = peer.topology;

    @Test
    void redeclarationMustBeEquivalent() {
        peer.queue("q", Map.of("x-max-length", 5, "note", "ignored"));
        peer.queue("q", Map.of("x-max-length", 5L, "x-queue-type", "classic"));
        assertRefused(PRECONDITION_FAILED, "'x-max-length'", () -> peer.queue("q"));
        assertRefused(PRECONDITION_FAILED, "'durable'", () -> topology.declareQueue("q", false, false, false, NONE));
        assertRefused(RESOURCE_LOCKED, "exclusive", () -> topology.declareQueue("q", true, true, false, NONE));

        topology.declareExchange("x", "topic", true, false, false, NONE);
        assertRefused(
                PRECONDITION_FAILED, "'type'", () -> topology.declareExchange("x", "direct", true, false, false, NONE));
        assertRefused(
                PRECONDITION_FAILED,
                "'durable'",
                () -> topology.declareExchange("x", "topic", false, false, false, NONE));
        assertRefused(
                COMMAND_INVALID,
                "unknown exchange type",
                () -> topology.declareExchange("y", "odd", true, false, false, NONE));
    }

    @Test
    void badArgumentsAreNamed() {
        for (Map<String, ?> arguments : List.<Map<String, ?>>of(
                Map.of("x-message-ttl", -1),
                Map.of("x-message-ttl", "5"),
                Map.of("x-expires", 0),
                Map.of("x-max-priority", 256),
                Map.of("x-overflow", "spill"),
                Map.of("x-queue-type", "lazy"),
                Map.of("x-dead-letter-routing-key", "k"),
                Map.of("x-delivery-limit", 1))) {
            assertRefused(PRECONDITION_FAILED, arguments.keySet().iterator().next(), () -> peer.queue("q", arguments));
        }
        assertRefused(PRECONDITION_FAILED, "255", () -> peer.queue("é".repeat(128)));
        assertThat(peer.has("q")).isFalse();
    }

    @Test
    void aBindingHasTheSourceWhoseNameWasChecked() {
        Exchange unchecked = rig.engine.declareExchange("a\nb", ExchangeType.FANOUT);
        peer.queue("q");
        assertRefused(NOT_FOUND, "'ab'", () -> topology.bindQueue("q", "a\nb", "k", NONE));
        assertRefused(NOT_FOUND, "'ab'", () -> topology.bindExchange("amq.topic", "a\nb", "k", NONE));
        assertThat(unchecked.bindings()).isEmpty();
    }

    @Test
    void reservedNamesAreRefused() {
        topology.declareExchange("amq.topic", "topic", true, false, false, NONE);
        assertRefused(ACCESS_REFUSED, "reserved", () -> peer.queue("amq.mine"));
        assertRefused(
                ACCESS_REFUSED,
                "reserved",
                () -> topology.declareExchange("amq.mine", "topic", true, false, false, NONE));
        assertRefused(ACCESS_REFUSED, "system", () -> topology.deleteExchange("amq.topic", false));
        assertRefused(ACCESS_REFUSED, "default exchange", () -> peer.queue("q").bind("q", "", "k"));
    }

    @Test
    void removingWhatIsMissingSucceeds() {
        assertThat(topology.deleteQueue("none", false, false)).isZero();
        topology.deleteExchange("none", false);
        topology.unbindQueue("none", "none", "k", NONE);
        assertRefused(NOT_FOUND, "no queue 'none'", () -> peer.bind("none", "amq.topic", "k"));
        assertRefused(NOT_FOUND, "no exchange 'none'", () -> peer.publish("none", "k", "body"));
    }

    @Test
    void conditionalDeletesLookAtEarlierPublishes() {
        peer.queue("q").send("q", "a", "b");
        assertRefused(PRECONDITION_FAILED, "not empty", () -> topology.deleteQueue("q", false, true));
        Inbox inbox = peer.consume("q", 1);
        assertRefused(PRECONDITION_FAILED, "in use", () -> topology.deleteQueue("q", true, false));
        assertThat(topology.deleteQueue("q", false, false)).isEqualTo(1);
        assertThat(inbox.cancelled).isTrue();
        peer.session.ack(inbox.last().tag(), Span.ONE);
    }

    @Test
    void anExclusiveQueueBelongsToItsConnection() {
        String name = topology.declareQueue("", false, true, false, NONE).name();
        assertThat(name).startsWith("amq.gen-");
        Peer other = rig.connect();
        assertRefused(RESOURCE_LOCKED, name, () -> other.consume(name, 0));
        other.send(name, "anyone may publish");
        assertThat(peer.drain("")).containsExactly("anyone may publish");
        peer.client.close();
        assertThat(other.has(name)).isFalse();
    }

    @Test
    void autoDeletionRunsDownAChainOfExchanges() {
        int length = 5000;
        for (int i = 0; i < length; i++) {
            topology.declareExchange("x" + i, "fanout", false, true, false, NONE);
            if (i > 0) {
                topology.bindExchange("x" + (i - 1), "x" + i, "", NONE);
            }
        }
        topology.declareQueue("q", false, false, true, NONE);
        peer.bind("q", "x0", "");
        assertThat(peer.has("q")).as("before it has had a consumer").isTrue();
        peer.consume("q", 0).consumer.cancel();
        assertThat(peer.has("q")).isFalse();
        assertRefused(NOT_FOUND, "no exchange", () -> topology.checkExchange("x" + (length - 1)));
    }

    @Test
    void bindingTwiceIsBindingOnce() {
        peer.queue("q")
                .bind("q", "amq.topic", "a.*")
                .bind("q", "amq.topic", "a.*")
                .bind("q", "amq.topic", "#.b");
        peer.publish("amq.topic", "a.b", "both");
        topology.unbindQueue("q", "amq.topic", "a.*", NONE);
        peer.publish("amq.topic", "a.c", "neither");
        assertThat(peer.drain("q")).containsExactly("both");
        assertThat(topology.bindingsOf("q")).extracting(Binding::pattern).containsExactly("#.b");
    }

    @Test
    void theApplicationAndItsClientsShareExchanges() {
        Exchange own = rig.engine.declareExchange("own", ExchangeType.FANOUT);
        topology.declareExchange("own", "fanout", false, false, false, NONE);
        topology.declareExchange("theirs", "direct", false, false, false, NONE);
        peer.queue("q").bind("q", "own", "").bind("q", "theirs", "k");
        rig.engine.publisher(own).publish("any", new byte[] {'1'});
        rig.engine.publisher(rig.engine.exchange("theirs")).publish("k", new byte[] {'2'});
        rig.engine.publisher(rig.engine.exchange("")).publish("q", new byte[] {'3'});
        assertThat(peer.drain("q")).containsExactly("1", "2", "3");

        peer.publish("own", "", "4");
        own.delete();
        assertRefused(NOT_FOUND, "no exchange 'own'", () -> peer.publish("own", "", "5"));
        assertThat(topology.bindingsOf("q")).hasSize(1);
    }

    @Test
    void virtualHostsAreApartAndTakeTheirClientsWithThem() {
        assertRefused(NOT_ALLOWED, "not found", () -> new Peer(rig, User.guest(), "other"));
        VirtualHost host = rig.engine.virtualHost("other");
        Peer other = new Peer(rig, User.guest(), "other").queue("q");
        peer.queue("q").send("q", "ours");
        assertThat(other.depth("q")).isZero();
        host.delete();
        rig.settle();
        assertThat(other.aborted).isTrue();
        assertThat(peer.drain("q")).containsExactly("ours");
    }

    @Test
    void anInProcessBindingKeepsAnExchangeInUse() {
        for (String type : List.of("topic", "headers")) {
            peer.topology.declareExchange(type, type, false, true, false, NONE);
            Exchange exchange = rig.engine.exchange(type);
            Binding own = exchange.bind(rig.engine.exchange("amq.fanout"), "k");
            peer.queue("q").bind("q", type, "k").topology.unbindQueue("q", type, "k", NONE);
            assertThat(exchange.isDeleted()).isFalse();
            assertRefused(PRECONDITION_FAILED, "in use", () -> peer.topology.deleteExchange(type, true));
            own.close();
            peer.bind("q", type, "k").topology.unbindQueue("q", type, "k", NONE);
            assertThat(exchange.isDeleted()).isTrue();
        }
    }
}
