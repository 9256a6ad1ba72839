package io.turnout.server.cli;

import static io.turnout.server.cli.ServeCommand.ADDRESS;

import io.turnout.server.Endpoint;
import io.turnout.server.ServerSettings;
import io.turnout.server.cli.Converter.Listen;
import io.turnout.server.cli.Converter.ToListen;
import io.turnout.transport.common.ServerTls;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code serve} that put TLS on its listeners. Client certificates take a configuration file. */
final class TlsListenerOptions {
    @Option(
            names = "--amqps",
            paramLabel = ADDRESS,
            converter = ToListen.class,
            description = "AMQP over TLS. Default: off")
    @Nullable
    Listen amqp;

    @Option(
            names = "--stomps",
            paramLabel = ADDRESS,
            converter = ToListen.class,
            description = "STOMP over TLS. Default: off")
    @Nullable
    Listen stomp;

    @Option(
            names = "--stomp-wss",
            paramLabel = ADDRESS,
            converter = ToListen.class,
            description = "STOMP over WebSocket over TLS. Default: off")
    @Nullable
    Listen stompWebSocket;

    @Option(
            names = "--https",
            paramLabel = ADDRESS,
            converter = ToListen.class,
            description = "HTTP over TLS. Default: off")
    @Nullable
    Listen http;

    @Option(names = "--tls-cert", paramLabel = "PEM", description = "The server's certificate, and its chain.")
    @Nullable
    Path certificate;

    @Option(names = "--tls-key", paramLabel = "PEM", description = "Its private key, in PKCS #8.")
    @Nullable
    Path key;

    void apply(ServerSettings settings, TurnoutCommand command) {
        command.refuseIf((certificate == null) != (key == null), "--tls-cert and --tls-key go together");
        if (certificate != null && key != null) {
            // Overriding the file's table would drop its check of client certificates.
            command.refuseIf(settings.hasTls(), "--tls-cert and the file's [tls] exclude each other");
            settings.tls(ServerTls.builder(certificate, key).build());
        }
        ServeCommand.move(settings, Endpoint.AMQPS, amqp);
        ServeCommand.move(settings, Endpoint.STOMPS, stomp);
        ServeCommand.move(settings, Endpoint.STOMP_WEBSOCKET_TLS, stompWebSocket);
        ServeCommand.move(settings, Endpoint.HTTPS, http);
    }
}
