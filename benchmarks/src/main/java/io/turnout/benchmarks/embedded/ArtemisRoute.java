package io.turnout.benchmarks.embedded;

import java.util.Arrays;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.api.core.client.ActiveMQClient;
import org.apache.activemq.artemis.api.core.client.ClientMessage;
import org.apache.activemq.artemis.api.core.client.ClientProducer;
import org.apache.activemq.artemis.api.core.client.ClientSession;
import org.apache.activemq.artemis.api.core.client.ClientSessionFactory;
import org.apache.activemq.artemis.api.core.client.ServerLocator;
import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.server.ActiveMQServer;
import org.apache.activemq.artemis.core.server.ActiveMQServers;

/** Artemis in the same JVM, in memory, pre-acknowledged and without flow control, with one wildcard queue. */
final class ArtemisRoute extends Route {
    private final SimpleString[] addresses =
            Arrays.stream(keys).map(SimpleString::of).toArray(SimpleString[]::new);
    private final ActiveMQServer server;
    private final ServerLocator locator;
    private final ClientSession sending;
    private final ClientProducer producer;

    ArtemisRoute(Arrivals arrivals) throws Exception {
        Logger.getLogger("").setLevel(Level.WARNING); // at INFO, Artemis audits every message
        server = ActiveMQServers.newActiveMQServer(new ConfigurationImpl()
                .setPersistenceEnabled(false)
                .setSecurityEnabled(false)
                .setJMXManagementEnabled(false)
                .addAcceptorConfiguration("in-vm", "vm://0"));
        server.start();
        locator = ActiveMQClient.createServerLocator("vm://0")
                .setPreAcknowledge(true)
                .setConsumerWindowSize(-1)
                .setProducerWindowSize(-1);
        ClientSessionFactory sessions = locator.createSessionFactory();
        ClientSession receiving = sessions.createSession();
        receiving.createQueue(QueueConfiguration.of("all")
                .setAddress("plant.#")
                .setRoutingType(RoutingType.MULTICAST)
                .setDurable(false));
        for (SimpleString address : addresses) {
            receiving.createAddress(address, RoutingType.MULTICAST, false);
        }
        receiving
                .createConsumer("all")
                .setMessageHandler(
                        message -> arrivals.arrive(message.getBodyBuffer().readByte()));
        receiving.start();
        sending = sessions.createSession();
        producer = sending.createProducer();
    }

    @Override
    void publish(int keyNumber) throws Exception {
        ClientMessage message = sending.createMessage(false);
        message.getBodyBuffer().writeBytes(body);
        producer.send(addresses[keyNumber], message);
    }

    @Override
    public void close() throws Exception {
        locator.close();
        server.stop();
    }
}
