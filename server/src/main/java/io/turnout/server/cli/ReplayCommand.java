package io.turnout.server.cli;

import io.turnout.engine.Event;
import io.turnout.engine.EventHandler;
import io.turnout.engine.VirtualHost;
import io.turnout.journal.JournalReader;
import io.turnout.journal.Replay;
import io.turnout.server.cli.Converter.ToPattern;
import io.turnout.server.cli.Converter.ToPosition;
import io.turnout.server.client.RemoteBroker;
import io.turnout.server.client.Sender;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

@Command(description = "Prints a journal's events as JSON Lines, or publishes them to a broker.", sortOptions = false)
final class ReplayCommand extends TurnoutCommand {
    @Parameters(paramLabel = "DIR", description = "A journal, which a server may be writing.")
    Path directory = Path.of("");

    @Option(
            names = "--pattern",
            paramLabel = "P",
            converter = ToPattern.class,
            description = "May be repeated. Default: #")
    List<String> patterns = new ArrayList<>();

    @Option(
            names = "--from",
            paramLabel = "X",
            converter = ToPosition.class,
            description = "A sequence, an ISO time with its zone, a day in UTC, or an age such as 10m.")
    @Nullable
    Position from;

    @Option(
            names = "--to",
            paramLabel = "X",
            converter = ToPosition.class,
            description = "The same. Both ends are included.")
    @Nullable
    Position to;

    @Option(
            names = "--vhost",
            paramLabel = "NAME",
            description = "Takes one virtual host's events. Default: all, but / with --into")
    @Nullable
    String virtualHost;

    @Option(
            names = "--speed",
            paramLabel = "N",
            description = "Plays at N times the events' own pace. Default: flat out")
    @Nullable
    Double speed;

    @Option(names = "--follow", description = "Carries on with new events, until SIGTERM or Ctrl-C.")
    boolean follow;

    @Option(
            names = "--into",
            paramLabel = "URL",
            description = "Publishes, with confirms, to amqp[s]://USER:PASSWORD@HOST:PORT/VHOST.")
    @Nullable
    String into;

    @Option(
            names = "--private",
            description = "With --into, also sends dead letters, which the broker will not keep private.")
    boolean sendPrivate;

    @Mixin
    TlsOptions tls = new TlsOptions();

    private long leftOut;
    private long withheld;

    ReplayCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        refuseIf(speed != null && !(speed > 0 && Double.isFinite(speed)), "--speed must be a number above 0");
        refuseIf(from != null && to != null && from.isAfter(to), "--from is later than --to");
        refuseIf(tls.given() && (into == null || !into.startsWith("amqps:")), "certificates need --into amqps://...");
        refuseIf(sendPrivate && into == null, "--private needs --into");
        RemoteBroker broker = into == null ? null : broker(into);
        try (JournalReader journal = JournalReader.open(directory)) {
            if (follow) {
                terminal.onStop(journal::close);
            }
            if (broker == null) {
                print(journal);
            } else {
                publish(journal, broker);
            }
        }
        return ExitCode.OK;
    }

    private RemoteBroker broker(String url) throws IOException {
        try {
            return RemoteBroker.at(url, BrokerCommand.defaultPassword(), tls.files(this));
        } catch (IllegalArgumentException e) {
            throw new ParameterException(spec.commandLine(), "--into: " + e.getMessage(), e);
        }
    }

    private void print(JournalReader journal) throws IOException {
        try (Printer printer = new Printer(terminal)) {
            long played = play(journal, event -> {
                if (virtualHost == null || virtualHost.equals(event.virtualHost())) {
                    printer.onEvent(event);
                } else {
                    leftOut++;
                }
                if (speed != null || (follow && event.endOfBatch())) {
                    printer.flush();
                }
            });
            if (played > 0 && leftOut == played) {
                note("none of " + count(played, "event") + " was of virtual host '" + virtualHost + "'");
            }
        }
    }

    /** Takes one virtual host at a time, since a connection would merge them. */
    private void publish(JournalReader journal, RemoteBroker broker) throws IOException, InterruptedException {
        String source = Objects.requireNonNullElse(virtualHost, VirtualHost.DEFAULT);
        try (Sender sender = new Sender(broker, this::note)) {
            long played = play(journal, event -> {
                if (!source.equals(event.virtualHost())) {
                    leftOut++;
                } else if (event.isPrivate() && !event.exchange().isEmpty() && !sendPrivate) {
                    withheld++; // AMQP cannot mark it, and a broker keeps only the nameless exchange's traffic private
                } else {
                    sender.send(
                            event.exchange(),
                            textKey(event),
                            event.properties().encoded(),
                            event.body().toArray(),
                            false);
                }
                if (follow && event.endOfBatch()) { // a refusal must show before the wait for more
                    sender.awaitConfirms();
                }
            });
            sender.awaitConfirms();
            note(count(played - leftOut - withheld, "event") + " confirmed by " + broker);
        }
        if (withheld > 0) {
            note(count(withheld, "private event") + " left out; --private sends them");
        }
        if (leftOut > 0 && virtualHost == null) {
            note(count(leftOut, "event") + " of other virtual hosts left out; --vhost chooses one");
        }
    }

    private long play(JournalReader journal, EventHandler handler) {
        Replay replay = journal.replay().patterns(patterns);
        replay = from == null ? replay : from.start(replay);
        replay = to == null ? replay : to.end(replay);
        replay = speed == null ? replay : replay.speed(speed);
        try (ProgressDisplay bar = new ProgressDisplay(terminal, "replay")) {
            return (follow ? replay.follow() : replay.progress(bar)).run(unchecked(handler));
        }
    }

    /** A replay would word a checked exception as the fault of a handler, which means nothing to this command's user. */
    private static EventHandler unchecked(EventHandler handler) {
        return event -> {
            try {
                handler.onEvent(event);
            } catch (IOException e) {
                throw new UncheckedIOException("stopped at event " + event.sequence() + ": " + e.getMessage(), e);
            }
        };
    }

    private static String textKey(Event event) throws IOException {
        String key = event.key().toString();
        if (!event.key().contentEquals(key)) {
            throw new IOException("the key of event " + event.sequence() + " is not UTF-8, so --into cannot send it");
        }
        return key;
    }
}
