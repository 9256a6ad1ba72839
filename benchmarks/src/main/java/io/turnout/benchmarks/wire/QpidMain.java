package io.turnout.benchmarks.wire;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import org.apache.qpid.server.SystemLauncher;

/** Runs Qpid Broker-J for AMQP 0-9-1, embedded and in memory, with no management to slow it. */
public final class QpidMain {
    private QpidMain() {}

    /** Takes the port and a directory. */
    public static void main(String[] arguments) throws Exception {
        new SystemLauncher()
                .startup(Map.of(
                        "type", "Memory",
                        "initialConfigurationLocation",
                                requireNonNull(QpidMain.class.getResource("qpid.json"))
                                        .toString(),
                        "context", Map.of("qpid.amqp_port", arguments[0], "qpid.work_dir", arguments[1])));
    }
}
