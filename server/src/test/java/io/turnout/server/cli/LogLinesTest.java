package io.turnout.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.logging.Level;
import java.util.logging.LogRecord;
import org.junit.jupiter.api.Test;

class LogLinesTest {
    @Test
    void aPeersTextCannotStartALineOrDriveATerminal() {
        String hostile = "q\nSEVERE forged\rSEVERE forged\u2028\u0085\u001b[2J";
        LogRecord record = new LogRecord(Level.INFO, "no queue " + hostile);
        record.setThrown(new IllegalStateException(hostile));

        String text = new LogLines().format(record);

        assertThat(text).contains("no queue q", "IllegalStateException").doesNotContain("\u2028", "\u0085", "\u001b");
        assertThat(text.lines().skip(1)).allMatch(line -> line.startsWith("    "));
    }
}
