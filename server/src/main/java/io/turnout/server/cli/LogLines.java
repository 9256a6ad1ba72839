package io.turnout.server.cli;

import static java.util.stream.Collectors.joining;

import io.turnout.broker.PeerText;
import java.util.logging.LogRecord;
import java.util.logging.SimpleFormatter;

/** Starts only a record's own first line at the margin, so that no peer's text, whoever logs it, can pass for a record. */
public final class LogLines extends SimpleFormatter {
    @Override
    public String format(LogRecord record) {
        return super.format(record)
                .stripTrailing()
                .lines()
                .map(line -> PeerText.forLog(line.replace('\t', ' ')))
                .collect(joining(System.lineSeparator() + "    ", "", System.lineSeparator()));
    }
}
