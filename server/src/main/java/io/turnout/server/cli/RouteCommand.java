package io.turnout.server.cli;

import io.turnout.engine.Engine;
import io.turnout.engine.Event;
import io.turnout.engine.Slice;
import io.turnout.engine.spi.PatternSet;
import io.turnout.journal.Journal;
import io.turnout.management.jsonl.BadLineException;
import io.turnout.management.jsonl.EventReader;
import io.turnout.server.EventTap;
import io.turnout.server.cli.Converter.ToBytes;
import io.turnout.server.cli.Converter.ToPattern;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Routes a file of events, and prints those that match.", sortOptions = false)
final class RouteCommand extends TurnoutCommand {
    private static final String STDIN = "-";

    @Parameters(paramLabel = "FILE", description = "JSON Lines; - is standard input.")
    String file = STDIN;

    @Option(
            names = "--pattern",
            paramLabel = "P",
            converter = ToPattern.class,
            description = "May be repeated. Default: #")
    List<String> patterns = new ArrayList<>();

    @Option(names = "--data", paramLabel = "DIR", description = "Adds every event, matching or not, to this journal.")
    @Nullable
    Path data;

    @Option(names = "--quiet", description = "Counts the matches, and does not print them.")
    boolean quiet;

    @Option(names = "--max-body", paramLabel = "SIZE", converter = ToBytes.class, description = "Default: 16MiB")
    long maxBodyBytes = 16 << 20;

    /** The tap's thread counts, and has ended before this one reads. */
    private long matched;

    RouteCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws Exception {
        int bodyLimit = (int) Math.min(maxBodyBytes, Integer.MAX_VALUE);
        try (InputStream in = file.equals(STDIN)
                        ? terminal.in()
                        : Channels.newInputStream(new FileInputStream(file).getChannel());
                Printer printer = new Printer(terminal);
                Engine engine = Engine.builder().maxBodyBytes(bodyLimit).start()) {
            Journal journal = data == null ? null : Journal.attach(engine, data);
            PatternSet wanted = PatternSet.of(patterns.isEmpty() ? List.of("#") : patterns);
            EventTap tap = EventTap.open(engine, event -> select(event, wanted, printer), printer);
            LinePublisher publisher = new LinePublisher(engine);
            terminal.onStop(() -> endInput(in));
            if (journal != null) {
                stopOnFailure(journal, in);
            }
            IOException cutShort = route(in, new EventReader(bodyLimit), publisher, tap);
            if (journal != null) {
                journal.sync();
            }
            engine.close();
            String done = count(publisher.published(), "event") + (data == null ? " routed" : " journalled in " + data);
            if (cutShort != null) {
                String source = file.equals(STDIN) ? "standard input" : file;
                throw new IOException(
                        source + ", " + cutShort.getMessage() + " (stopped there, with " + done + ")", cutShort);
            }
            note(tap.failure() == null ? String.format(Locale.ROOT, "%s, %,d matching", done, matched) : done);
            throwIfFailed(tap);
        }
        return ExitCode.OK;
    }

    private @Nullable IOException route(InputStream in, EventReader reader, LinePublisher publisher, EventTap tap)
            throws IOException {
        Path path = Path.of(file);
        try (ProgressDisplay bar = new ProgressDisplay(terminal, "route")) {
            reader.read(bar.following(in, Files.isRegularFile(path) ? Files.size(path) : -1), line -> {
                if (data == null) { // a journal is finished even if nobody reads the output
                    throwIfFailed(tap);
                }
                publisher.publish(line);
            });
            return null;
        } catch (BadLineException e) {
            return e;
        } catch (ClosedChannelException e) {
            return new IOException("interrupted", e);
        }
    }

    /** Closing a failed journal frees the publisher that it holds back. */
    @SuppressWarnings("FutureReturnValueIgnored") // the sync that ends the run reports the failure
    private static void stopOnFailure(Journal journal, InputStream in) {
        journal.whenFailed().thenRun(() -> endInput(in)).thenRun(journal::close);
    }

    private static void endInput(InputStream in) {
        try {
            in.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void select(Event event, PatternSet wanted, Printer printer) throws IOException {
        Slice key = event.key();
        if (wanted.matches(key)) {
            matched++;
            if (!quiet) {
                printer.onEvent(event);
            }
        }
    }

    private static void throwIfFailed(EventTap tap) {
        Exception failure = tap.failure();
        if (failure != null) {
            throw new IllegalStateException(failure);
        }
    }
}
