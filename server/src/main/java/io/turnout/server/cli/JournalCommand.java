package io.turnout.server.cli;

import io.turnout.journal.JournalInfo;
import io.turnout.journal.JournalReader;
import io.turnout.journal.Verification;
import io.turnout.management.accounts.StoredAccounts;
import io.turnout.server.notation.Quantities;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

@Command(description = "Describes, checks or salvages a journal.")
final class JournalCommand extends TurnoutCommand {
    JournalCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() {
        throw new ParameterException(spec.commandLine(), "say info, verify or salvage");
    }

    @Command(description = "Says what a journal holds.")
    void info(@Parameters(paramLabel = "DIR") Path directory) {
        try (JournalReader journal = JournalReader.open(directory)) {
            JournalInfo info = journal.info();
            field("format", info.format());
            field("size", Quantities.formatBytes(info.bytes()) + " in " + count(info.files(), "file"));
            field("events", String.format(Locale.ROOT, "%,d", info.events()));
            if (info.events() > 0) {
                field("sequences", info.firstSequence() + " to " + info.lastSequence());
                field("times", info.earliestTime() + " to " + info.latestTime());
            }
            field("state", info.closedCleanly() ? "closed cleanly" : "being written, or its writer was killed");
            info.cursors().forEach((name, position) -> field("cursor", name + " at " + position));
        }
    }

    @Command(description = "Checks every byte against its checksum, and lists all damage.")
    int verify(@Parameters(paramLabel = "DIR") Path directory) {
        Verification found;
        try (JournalReader journal = JournalReader.open(directory);
                ProgressDisplay bar = new ProgressDisplay(terminal, "verify")) {
            found = journal.verify(bar);
        }
        found.damage().forEach(out()::println);
        if (found.isIntact()) {
            out().println("intact: " + describe(found));
            return ExitCode.OK;
        }
        out().println("damaged in " + count(found.damage().size(), "place") + "; still intact: " + describe(found));
        note("'turnout journal salvage DIR NEW' saves what is intact.");
        return ExitCode.SOFTWARE;
    }

    @Command(description = "Copies all that is intact to a new journal, and lists the damage left behind.")
    void salvage(
            @Parameters(paramLabel = "DIR") Path directory,
            @Parameters(paramLabel = "NEW", description = "A directory that is empty or does not exist.") Path target)
            throws IOException {
        Verification found;
        try (JournalReader journal = JournalReader.open(directory);
                ProgressDisplay bar = new ProgressDisplay(terminal, "salvage")) {
            found = journal.salvage(target, bar);
        }
        found.damage().forEach(out()::println);
        out().println("saved to " + target + ": " + describe(found));
        StoredAccounts.salvage(directory, target);
    }

    private void field(String name, Object value) {
        out().printf("%-10s %s%n", name, value);
    }

    private static String describe(Verification found) {
        return count(found.events(), "event") + " and " + count(found.records(), "queue record") + ", "
                + Quantities.formatBytes(found.bytes());
    }
}
