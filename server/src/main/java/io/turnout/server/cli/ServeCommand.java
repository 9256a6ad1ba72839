package io.turnout.server.cli;

import io.turnout.server.Endpoint;
import io.turnout.server.ServerSettings;
import io.turnout.server.TurnoutServer;
import io.turnout.server.cli.Converter.Listen;
import io.turnout.server.cli.Converter.ToListen;
import io.turnout.server.config.ConfigFile;
import io.turnout.server.notation.Addresses;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Runs the server until SIGTERM or Ctrl-C.", sortOptions = false)
final class ServeCommand extends TurnoutCommand {
    static final String ADDRESS = "HOST:PORT|off";
    private static final int HTTP_PORT = 15672;

    @Option(names = "--config", paramLabel = "FILE", description = "A TOML file. The other options override it.")
    @Nullable
    Path config;

    @Option(names = "--data", paramLabel = "DIR", description = "Where the journal is. Default: turnout-data")
    @Nullable
    Path data;

    @Option(names = "--memory", description = "Keeps no journal: nothing survives a restart.")
    boolean memory;

    @Option(names = "--amqp", paramLabel = ADDRESS, converter = ToListen.class, description = "Default: 127.0.0.1:5672")
    @Nullable
    Listen amqp;

    @Option(
            names = "--stomp",
            paramLabel = ADDRESS,
            converter = ToListen.class,
            description = "Default: 127.0.0.1:61613")
    @Nullable
    Listen stomp;

    @Option(
            names = "--stomp-ws",
            paramLabel = ADDRESS,
            converter = ToListen.class,
            description = "STOMP over WebSocket. Default: off")
    @Nullable
    Listen stompWebSocket;

    @Option(
            names = "--http",
            paramLabel = ADDRESS,
            converter = ToListen.class,
            description = "The management API. Default: 127.0.0.1:15672")
    @Nullable
    Listen http;

    @Mixin
    TlsListenerOptions tls = new TlsListenerOptions();

    @Option(names = "--definitions", paramLabel = "FILE", description = "RabbitMQ's definitions.json, to import first.")
    @Nullable
    Path definitions;

    ServeCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        NettyStart.await();
        ServerSettings settings = settings();
        CountDownLatch stop = new CountDownLatch(1);
        terminal.onStop(stop::countDown);
        try (TurnoutServer server = TurnoutServer.start(settings)) {
            StringBuilder ready = new StringBuilder("ready");
            server.addresses()
                    .forEach((endpoint, address) -> ready.append(' ')
                            .append(endpoint.protocolName())
                            .append('=')
                            .append(Addresses.format(address)));
            out().println(ready.append(" (").append(settings.describeHistory()).append(')'));
            var unused = server.whenFailed().thenRun(stop::countDown);
            stop.await();
            return server.whenFailed().isDone() ? ExitCode.SOFTWARE : ExitCode.OK;
        }
    }

    private ServerSettings settings() throws IOException {
        refuseIf(memory && data != null, "--data and --memory exclude each other");
        ServerSettings settings = new ServerSettings().listen(Endpoint.HTTP, Addresses.loopback(HTTP_PORT));
        if (config != null) {
            ConfigFile.read(config, settings);
        }
        if (definitions != null) {
            settings.definitions(definitions);
        }
        if (data != null) {
            settings.data(data);
        }
        if (memory) {
            settings.inMemory();
        }
        move(settings, Endpoint.AMQP, amqp);
        move(settings, Endpoint.STOMP, stomp);
        move(settings, Endpoint.STOMP_WEBSOCKET, stompWebSocket);
        move(settings, Endpoint.HTTP, http);
        tls.apply(settings, this);
        refuseIf(!settings.isReachable(), "every listener is off and there is no bridge, so there is nothing to serve");
        return settings;
    }

    static void move(ServerSettings settings, Endpoint endpoint, @Nullable Listen option) {
        if (option != null) {
            settings.listen(endpoint, option.address().orElse(null));
        }
    }
}
