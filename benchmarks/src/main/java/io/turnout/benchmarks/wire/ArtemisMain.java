package io.turnout.benchmarks.wire;

import java.io.File;
import org.apache.activemq.artemis.core.config.Configuration;
import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.server.embedded.EmbeddedActiveMQ;

/** Runs Artemis for STOMP, embedded, with no security, management or console to slow it. */
public final class ArtemisMain {
    /** The default, of 3.3 ms, suits spinning disks. An installed broker is tuned to its disk in the same way. */
    private static final int JOURNAL_BUFFER_TIMEOUT_NANOS = 100_000;

    private ArtemisMain() {}

    /** Takes the port and a directory, then {@code journal} or {@code memory}. */
    public static void main(String[] arguments) throws Exception {
        Configuration configuration = new ConfigurationImpl()
                .setPersistenceEnabled(arguments[2].equals("journal"))
                .setJournalBufferTimeout_NIO(JOURNAL_BUFFER_TIMEOUT_NANOS)
                .setJournalBufferTimeout_AIO(JOURNAL_BUFFER_TIMEOUT_NANOS)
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
