package io.turnout.server.cli;

import java.io.PrintWriter;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** What the subcommands share. Picocli fills in their annotated fields before it calls one. */
abstract class TurnoutCommand implements Callable<Integer> {
    final Terminal terminal;

    @Spec
    CommandSpec spec = CommandSpec.create();

    TurnoutCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    /** Returns standard output, as text. */
    final PrintWriter out() {
        return spec.commandLine().getOut();
    }

    /** Tells the user something that is not a result. */
    final void note(String message) {
        terminal.err().println(message);
    }

    final void refuseIf(boolean misused, String problem) {
        if (misused) {
            throw new ParameterException(spec.commandLine(), problem);
        }
    }

    static String count(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }
}
