package io.turnout.benchmarks.bus;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ConnectionFactory;
import io.netty.util.concurrent.ImmediateEventExecutor;
import io.turnout.benchmarks.Row;
import io.turnout.bus.Destination;
import io.turnout.transport.amqp.Amqp;
import org.openjdk.jmh.annotations.Benchmark;

/** The rmq plugin, beside RabbitMQ's client with no acknowledgements, and no thread between its reader and the consumer. */
@Row(name = "Plugin, rmq", params = "shape=SMALL", target = 0.9, allocates = true)
@Row(name = "Plugin, rmq, 16 KiB", params = "shape=LARGE", target = 0.9, allocates = true)
@Row(name = "Plugin, rmq, one in flight", params = "shape=ONE_AT_A_TIME", allocates = true)
public class RmqPluginBenchmark extends PluginBenchmark {
    @Benchmark
    public void turnout() throws Exception {
        traffic.sendBatch(unused -> throughPlugin("amqp://127.0.0.1:" + serve(Amqp.protocol())));
    }

    @Benchmark
    public void bare() throws Exception {
        traffic.sendBatch(unused -> {
            ConnectionFactory factory = new ConnectionFactory();
            factory.setHost("127.0.0.1");
            factory.setPort(serve(Amqp.protocol()));
            factory.setAutomaticRecoveryEnabled(false);
            Channel consumer = traffic.own(factory.newConnection(ImmediateEventExecutor.INSTANCE))
                    .createChannel();
            String queue = consumer.queueDeclare().getQueue();
            consumer.queueBind(queue, Destination.TOPICS, Traffic.PATTERN);
            consumer.basicConsume(queue, true, (tag, delivery) -> traffic.onReceived(), tag -> {});
            Channel publisher = traffic.own(factory.newConnection()).createChannel();
            return key -> publisher.basicPublish(Destination.TOPICS, Traffic.KEYS[key], null, traffic.body);
        });
    }
}
