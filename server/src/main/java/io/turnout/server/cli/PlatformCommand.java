package io.turnout.server.cli;

import io.turnout.bus.vip.PlatformConfig;
import io.turnout.bus.vip.Proxy;
import io.turnout.bus.vip.Router;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(description = "Runs a VOLTTRON platform's router until SIGTERM or Ctrl-C.", sortOptions = false)
final class PlatformCommand extends TurnoutCommand {
    @Option(
            names = "--home",
            paramLabel = "DIR",
            description = "Holds the file config. Default: $VOLTTRON_HOME, or ~/.volttron")
    Path home = PlatformConfig.defaultHome();

    @Option(names = "--enrol", paramLabel = "IDENTITY", description = "Makes keys for an agent, lets it in, and exits.")
    List<String> newAgents = new ArrayList<>();

    @Option(
            names = "--proxy",
            paramLabel = "DIR",
            description = "Also runs a proxy to the running platform of that home.")
    List<Path> otherHomes = new ArrayList<>();

    PlatformCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws InterruptedException {
        refuseIf(!newAgents.isEmpty() && !otherHomes.isEmpty(), "--enrol and --proxy exclude each other");
        PlatformConfig config = read(home);
        if (newAgents.isEmpty()) {
            serve(config);
        }
        newAgents.forEach(identity -> out().println(config.enrol(identity)));
        return ExitCode.OK;
    }

    private void serve(PlatformConfig config) throws InterruptedException {
        CountDownLatch stop = new CountDownLatch(1);
        terminal.onStop(stop::countDown);
        List<Proxy> proxies = new ArrayList<>();
        try (Router router = Router.start(config)) {
            try {
                for (Path otherHome : otherHomes) {
                    PlatformConfig other = read(otherHome);
                    proxies.add(Proxy.start(
                            config.agent(Proxy.identityFor(other.instance())),
                            other.agent(Proxy.identityFor(config.instance()))));
                }
                out().println("ready " + config.bus() + "=" + String.join(",", router.addresses()) + " (instance "
                        + config.instance() + ", authentication " + (config.authenticates() ? "on" : "off") + ")");
                stop.await();
            } finally {
                proxies.forEach(Proxy::close);
            }
        }
    }

    private PlatformConfig read(Path directory) {
        Path file = directory.resolve("config");
        PlatformConfig config = PlatformConfig.read(directory);
        if (!Files.exists(file)) {
            note("turnout: there is no " + file + ", so every setting has its default");
        }
        if (!config.unused().isEmpty()) {
            note("turnout: these settings in " + file + " have no effect here: " + String.join(", ", config.unused()));
        }
        return config;
    }
}
