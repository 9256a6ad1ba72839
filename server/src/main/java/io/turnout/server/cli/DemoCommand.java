package io.turnout.server.cli;

import io.turnout.server.demo.Demo;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

@Command(description = "Routes real flights over real sockets, replays them, and prints what it measured.")
final class DemoCommand extends TurnoutCommand {
    DemoCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Demo.run(out());
        return ExitCode.OK;
    }
}
