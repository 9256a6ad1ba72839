package io.turnout.benchmarks.wire;

import io.turnout.benchmarks.load.Protocol;
import io.turnout.testsupport.RabbitMqNode;
import java.util.function.ToIntFunction;

/** A RabbitMQ node, which picks its own ports for AMQP and STOMP. */
final class RunningRabbitMq implements Running {
    private final ToIntFunction<Protocol> otherPorts;
    private final RabbitMqNode node;
    private ProcessHandle process;

    RunningRabbitMq(ToIntFunction<Protocol> otherPorts, RabbitMqNode node) {
        this.otherPorts = otherPorts;
        this.node = node;
        process = ProcessHandle.of(node.pid()).orElseThrow();
    }

    @Override
    public int port(Protocol protocol) {
        return switch (protocol) {
            case AMQP -> node.amqpPort();
            case STOMP -> node.stompPort();
            default -> otherPorts.applyAsInt(protocol);
        };
    }

    @Override
    public ProcessHandle process() {
        return process;
    }

    @Override
    public void kill() {
        process.destroyForcibly();
        node.stop(); // which waits for it
    }

    @Override
    public void restart() {
        node.resume();
        process = ProcessHandle.of(node.pid()).orElseThrow();
    }

    @Override
    public void close() {
        process.destroyForcibly(); // a clean stop takes seconds
        node.close();
    }
}
