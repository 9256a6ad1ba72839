package io.turnout.benchmarks.wire;

import java.io.File;
import org.apache.activemq.artemis.core.config.Configuration;
import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.server.embedded.EmbeddedActiveMQ;

/**
 * Runs Artemis for STOMP, embedded, with no security, management or console to slow it. Its journal keeps the default
 * buffer timeout, since shorter ones lower its durable throughput.
 */
public final class ArtemisMain {
    private ArtemisMain() {}

    /** Takes the port and a directory, then {@code journal} or {@code memory}. */
    public static void main(String[] arguments) throws Exception {
        Configuration configuration = new ConfigurationImpl()
                .setPersistenceEnabled(arguments[2].equals("journal"))
                .setJournalPoolFiles(10)
                .setMaxDiskUsage(-1)
                .setSecurityEnabled(false)
                .setJMXManagementEnabled(false)
                .addAcceptorConfiguration(
                        "stomp",
                        "tcp://127.0.0.1:" + arguments[0] + "?protocols=STOMP;multicastPrefix=/topic/"
                                + ";stompMinLargeMessageSize=" + Integer.MAX_VALUE);
        configuration.setBrokerInstance(new File(arguments[1]));
        new EmbeddedActiveMQ().setConfiguration(configuration).start();
    }
}
