package io.turnout.bus.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.bus.vip.Agent;
import io.turnout.bus.vip.PlatformConfig;
import io.turnout.bus.vip.Proxy;
import io.turnout.bus.vip.Router;
import io.turnout.bus.vip.VipException;
import io.turnout.testsupport.Ports;
import io.turnout.testsupport.RabbitMqNode;
import io.turnout.testsupport.SharedRabbitMq;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Three instances, on ZeroMQ, AMQP and STOMP. */
class ProxyTest {
    @TempDir
    Path home;

    @AutoClose
    private final Closing closing = new Closing();

    private final Map<String, PlatformConfig> platforms = new LinkedHashMap<>();

    @ParameterizedTest
    @ValueSource(strings = {"ab bc", "ab bc ca"})
    void publicationsArriveOnceAndCallsFindTheirWay(String links) throws Exception {
        check(closing.add(new TurnoutBroker()).address("amqp"), links);
    }

    @Test
    @Tag("interop")
    @ExtendWith(SharedRabbitMq.class)
    void withRealRabbitMq(RabbitMqNode node) throws Exception {
        check(node.amqpUri(), "ab bc ca");
    }

    private void check(String amqpAddress, String links) throws Exception {
        start("a", "zmq", "tcp://127.0.0.1:" + Ports.free(1)[0]);
        start("b", "rmq", amqpAddress);
        start("c", "stomp", closing.add(new TurnoutBroker()).address("stomp"));
        for (String link : links.split(" ", -1)) {
            String one = link.substring(0, 1);
            String other = link.substring(1);
            closing.add(Proxy.start(
                    platforms.get(one).agent("proxy." + other),
                    platforms.get(other).agent("proxy." + one)));
        }
        Map<String, Agent> agents = new LinkedHashMap<>();
        Map<String, Received<String>> heard = new HashMap<>();
        platforms.forEach((instance, platform) -> {
            Agent agent = closing.add(Agent.connect(platform.agent("app")));
            Received<String> received = new Received<>();
            agent.export("where", call -> instance + call.arg(0).asText());
            agent.subscribe(
                    "news",
                    publication -> received.add(publication.message().asText() + " from "
                            + publication.headers().path(Proxy.ORIGIN_INSTANCE).asText(instance)));
            agents.put(instance, agent);
            heard.put(instance, received);
        });

        for (String round : List.of("first", "second", "third")) { // a repeat from one round would show in a later one
            agents.values().forEach(agent -> agent.publish("news/x", round));
            for (Received<String> received : heard.values()) {
                assertThat(received.next(3))
                        .containsExactlyInAnyOrder(round + " from a", round + " from b", round + " from c");
            }
            for (Agent caller : agents.values()) {
                for (String instance : agents.keySet()) {
                    assertThat(caller.callOn(instance, "app", "where", "!").asText())
                            .isEqualTo(instance + "!");
                }
            }
        }
        Agent caller = agents.get("a");
        AgentContract.assertFails(
                () -> caller.callOn("nowhere", "app", "where"), VipException.UNKNOWN_INSTANCE, "nowhere");
        AgentContract.assertFails(() -> caller.callOn("c", "app", "when"), VipException.UNKNOWN_METHOD, "when");
        assertThat(heard.values()).allMatch(Received::isEmpty);
    }

    private void start(String instance, String bus, String address) {
        platforms.put(instance, Addresses.platform(home, bus, instance, address, false));
        closing.add(Router.start(platforms.get(instance)));
    }
}
