package io.turnout.architecture;

import java.util.stream.Stream;

/** The modules, and the packages that each may use beyond its own and the JDK's. */
enum Part {
    ENGINE("engine", "com.lmax.disruptor org.agrona"),
    JOURNAL("journal", "io.turnout.engine org.agrona net.openhft.chronicle"),
    BROKER("broker", "io.turnout.engine io.turnout.journal org.agrona"),
    CODEC("codec", "io.turnout.engine io.netty.buffer io.netty.handler.codec io.netty.util"),
    TRANSPORT_COMMON(
            "transport.common",
            "io.turnout.engine io.turnout.journal io.turnout.broker io.netty org.agrona com.sun.management"),
    TRANSPORT_AMQP(
            "transport.amqp",
            "io.turnout.engine io.turnout.broker io.turnout.codec.amqp io.turnout.transport.common io.netty org.agrona"),
    TRANSPORT_STOMP(
            "transport.stomp",
            "io.turnout.engine io.turnout.broker io.turnout.codec.stomp io.turnout.transport.common io.netty org.agrona"
                    + " org.apache.activemq.artemis.selector org.apache.activemq.artemis.api.core"),
    BUS(
            "bus",
            "io.turnout.engine io.turnout.codec.stomp com.fasterxml.jackson io.netty com.rabbitmq.client org.yaml.snakeyaml"
                    + " org.bouncycastle com.neilalexander.jnacl jdk.net"),
    BRIDGE("bridge", "io.turnout.engine io.turnout.journal io.turnout.bus com.fasterxml.jackson"),
    INTEGRATIONS("integrations", "io.turnout.engine io.turnout.broker io.turnout.bus com.fasterxml.jackson"),
    MANAGEMENT(
            "management",
            "io.turnout.engine io.turnout.journal io.turnout.broker io.turnout.transport.common io.netty"
                    + " com.fasterxml.jackson com.ethlo.time org.HdrHistogram io.micrometer io.prometheus.metrics.model"),
    SERVER(
            "server",
            "io.turnout.engine io.turnout.journal io.turnout.broker io.turnout.transport"
                    + " io.turnout.bus io.turnout.bridge io.turnout.integrations io.turnout.management io.netty"
                    + " com.rabbitmq.client picocli org.tomlj me.tongfei.progressbar org.HdrHistogram com.sun.management"),
    TESTKIT("testkit", "io.turnout.engine io.turnout.broker io.turnout.server org.junit");

    private final String root;
    private final String uses;

    Part(String name, String uses) {
        this.root = "io.turnout." + name;
        this.uses = uses;
    }

    String packages() {
        return root + "..";
    }

    String[] mayUse() {
        return Stream.concat(Stream.of(root, "java", "javax", "org.jspecify"), Stream.of(uses.split(" ")))
                .map(name -> name + "..")
                .toArray(String[]::new);
    }
}
