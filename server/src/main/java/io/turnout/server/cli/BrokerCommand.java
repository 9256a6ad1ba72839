package io.turnout.server.cli;

import io.turnout.server.cli.Converter.ToPort;
import io.turnout.server.cli.Converter.ToShortText;
import io.turnout.server.client.RemoteBroker;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command that takes the arguments of rabbitmq-c's example programs, and a login. */
abstract class BrokerCommand extends TurnoutCommand {
    @Parameters(index = "0", paramLabel = "HOST")
    String host = "";

    @Parameters(index = "1", paramLabel = "PORT", converter = ToPort.class)
    int port;

    @Parameters(index = "2", paramLabel = "EXCHANGE", converter = ToShortText.class, description = "Such as amq.topic.")
    String exchange = "";

    @Parameters(
            index = "3",
            paramLabel = "KEY",
            converter = ToShortText.class,
            description = "The routing key; for listen, a pattern.")
    String key = "";

    @Option(names = "--user", paramLabel = "NAME", description = "Default: the user that --cert names, or else guest")
    @Nullable
    String user;

    @Option(names = "--password", paramLabel = "TEXT", description = "Default: $$TURNOUT_PASSWORD, or else guest")
    @Nullable
    String password;

    @Option(
            names = "--vhost",
            paramLabel = "NAME",
            converter = ToShortText.class,
            description = "The virtual host. Default: /")
    String virtualHost = "/";

    @Option(names = "--tls", description = "Uses TLS, and checks the broker's certificate and name.")
    boolean secure;

    @Mixin
    TlsOptions tls = new TlsOptions();

    BrokerCommand(Terminal terminal) {
        super(terminal);
    }

    static String defaultPassword() {
        return System.getenv().getOrDefault("TURNOUT_PASSWORD", "guest");
    }

    final RemoteBroker broker() throws IOException {
        return new RemoteBroker(
                host,
                port,
                user == null && password != null ? "guest" : user,
                password == null ? defaultPassword() : password,
                virtualHost,
                secure || tls.given() ? tls.files(this) : null);
    }
}
