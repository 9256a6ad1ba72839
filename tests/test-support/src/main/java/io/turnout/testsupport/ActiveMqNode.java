package io.turnout.testsupport;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** A private ActiveMQ from Debian's {@code activemq} package: STOMP on a free loopback port, in memory, with no logins. */
public final class ActiveMqNode implements AutoCloseable {
    private final Scratch scratch = Scratch.create();
    private final int port = Ports.free(1)[0];
    private final Program broker;

    private ActiveMqNode() {
        broker = Program.start(new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        "/usr/share/activemq/lib/*",
                        "org.apache.activemq.console.command.ShellCommand",
                        "start",
                        "broker:(stomp://127.0.0.1:" + port + ")?persistent=false&useJmx=false")
                .directory(scratch.path().toFile()));
    }

    /** Starts a broker, and returns once it accepts connections. */
    public static ActiveMqNode start() throws InterruptedException {
        ActiveMqNode node = new ActiveMqNode();
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(90);
        while (!node.accepts()) {
            if (node.broker.process().waitFor(50, TimeUnit.MILLISECONDS) || System.nanoTime() > deadline) {
                try (node) {
                    node.broker.process().destroy();
                    throw new IllegalStateException("ActiveMQ did not start: " + node.broker.result());
                }
            }
        }
        return node;
    }

    /** Returns the STOMP port on 127.0.0.1. */
    public int stompPort() {
        return port;
    }

    @Override
    public void close() {
        broker.close();
        scratch.close();
    }

    private boolean accepts() {
        try (Socket unused = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return true;
        } catch (IOException e) {
            return false;
        }
    }
}
