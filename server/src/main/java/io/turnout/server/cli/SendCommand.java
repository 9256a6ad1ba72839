package io.turnout.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.turnout.engine.properties.PropertiesBuilder;
import io.turnout.server.cli.Converter.ToShortText;
import io.turnout.server.client.Sender;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Publishes one persistent message to any AMQP broker, and waits for the confirm.")
final class SendCommand extends BrokerCommand {
    @Parameters(index = "4", paramLabel = "BODY", description = "Text. If it starts with a dash, put -- before it.")
    String body = "";

    @Option(
            names = "--content-type",
            paramLabel = "TYPE",
            converter = ToShortText.class,
            description = "Default: text/plain")
    String contentType = "text/plain";

    @Option(names = "--header", paramLabel = "NAME=TEXT", description = "Adds a header. May be repeated.")
    Map<String, String> headers = new LinkedHashMap<>();

    SendCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        PropertiesBuilder properties =
                new PropertiesBuilder().contentType(contentType).persistent(true);
        headers.forEach(properties::header);
        try (Sender sender = new Sender(broker(), this::note)) {
            sender.send(exchange, key, properties.encoded(), body.getBytes(UTF_8), true);
            sender.awaitConfirms();
            if (sender.unrouted() > 0) {
                note("turnout: no queue took the message: nothing is bound to '" + key + "' on '" + exchange + "'");
            }
        }
        return ExitCode.OK;
    }
}
