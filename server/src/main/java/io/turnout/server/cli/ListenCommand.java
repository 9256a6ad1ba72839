package io.turnout.server.cli;

import io.turnout.engine.Event;
import io.turnout.server.client.Receiver;
import io.turnout.server.client.RemoteBroker;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(description = "Prints the matching messages of any AMQP broker, as JSON Lines.")
final class ListenCommand extends BrokerCommand {
    @Option(names = "--count", paramLabel = "N", description = "Ends after this many messages.")
    long limit = Long.MAX_VALUE;

    ListenCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        refuseIf(limit < 1, "--count must be above 0");
        RemoteBroker broker = broker();
        try (Receiver receiver = new Receiver(broker, exchange, key);
                Printer printer = new Printer(terminal)) {
            terminal.onStop(receiver::stop);
            note("listening to '" + key + "' on " + exchange + " at " + broker);
            for (long printed = 0; printed < limit; printed++) {
                Event event = receiver.next();
                if (event == null) {
                    break;
                }
                printer.onEvent(event);
                if (event.endOfBatch()) {
                    printer.flush();
                }
            }
        }
        return ExitCode.OK;
    }
}
