package io.turnout.benchmarks.matching;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import org.apache.activemq.command.ActiveMQTopic;
import org.apache.activemq.filter.DestinationMap;

/** ActiveMQ's destination map, without its lock. */
final class ActiveMqTable implements TopicTable {
    private final DestinationMap map = new DestinationMap();

    @Override
    public Runnable bind(String pattern) {
        ActiveMQTopic topic = new ActiveMQTopic(pattern.replace('#', '>'));
        Object destination = new Object();
        map.unsynchronizedPut(topic, destination);
        return () -> map.unsynchronizedRemove(topic, destination);
    }

    @Override
    public int match(byte[] bytes, int offset, int length) {
        return map.unsynchronizedGet(new ActiveMQTopic(new String(bytes, offset, length, ISO_8859_1)))
                .size();
    }
}
