package io.turnout.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The {@code turnout} command. It exits with 0 for success, 1 for failure and 2 for misuse. */
@Command(name = "turnout", description = "Routes events by topic pattern, and journals and replays them.")
public final class Turnout {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Shows this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Shows the version.")
    boolean version;

    private Turnout() {}

    /** Runs one command, and ends the process. */
    public static void main(String[] arguments) throws IOException {
        JvmSetup.prepare();
        if (arguments.length > 0 && arguments[0].equals("serve")) {
            new Thread(NettyStart::await).start();
        }
        System.exit(run(new SystemTerminal(), arguments));
    }

    static int run(Terminal terminal, String... arguments) {
        if (Stream.of(arguments).anyMatch(argument -> argument.contains("\uFFFD"))) {
            terminal.err().println("turnout: an argument is not text in this locale's encoding; try LC_ALL=C.UTF-8");
            return ExitCode.USAGE;
        }
        CommandLine line = new CommandLine(new Turnout());
        Map<String, Object> commands = commands(terminal);
        if (arguments.length > 0 && commands.containsKey(arguments[0])) {
            commands = Map.of(arguments[0], commands.get(arguments[0])); // describing the others takes time
        }
        commands.forEach(line::addSubcommand);
        line.getCommandSpec()
                .version("turnout "
                        + Objects.toString(Turnout.class.getPackage().getImplementationVersion(), "unpackaged"));
        return line.setExpandAtFiles(false) // a body may start with @
                .setOut(new PrintWriter(terminal.out(), true, UTF_8))
                .setErr(new PrintWriter(terminal.err(), true, UTF_8))
                .setParameterExceptionHandler(Failures::misuse)
                .setExecutionExceptionHandler(Failures::failure)
                .execute(arguments);
    }

    private static Map<String, Object> commands(Terminal terminal) {
        Map<String, Object> commands = new LinkedHashMap<>();
        commands.put("demo", new DemoCommand(terminal));
        commands.put("serve", new ServeCommand(terminal));
        commands.put("user", new UserCommand(terminal));
        commands.put("listen", new ListenCommand(terminal));
        commands.put("send", new SendCommand(terminal));
        commands.put("route", new RouteCommand(terminal));
        commands.put("replay", new ReplayCommand(terminal));
        commands.put("platform", new PlatformCommand(terminal));
        commands.put("journal", new JournalCommand(terminal));
        commands.put("bench", new BenchCommand(terminal));
        return commands;
    }
}
