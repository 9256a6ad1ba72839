package io.turnout.benchmarks.bus;

import com.google.common.io.Resources;
import io.turnout.benchmarks.table.Figure;
import io.turnout.benchmarks.table.Line;
import io.turnout.benchmarks.table.Progress;
import io.turnout.benchmarks.table.Results;
import io.turnout.benchmarks.table.Selection;
import io.turnout.bus.vip.PlatformConfig;
import io.turnout.bus.vip.Router;
import io.turnout.testsupport.Program;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** The ZeroMQ router beside VOLTTRON's, between the same two agents. {@code VOLTTRON_ROOT} names a bootstrapped clone. */
public final class RouterSuite {
    private static final Duration JAVAS_WARM_UP = Duration.ofSeconds(4);
    private static final Duration PYTHONS_WARM_UP = Duration.ofMillis(500);
    private static final Duration MEASURED = Duration.ofSeconds(2);

    private RouterSuite() {}

    /** Measures the lines that were asked for. */
    public static void run(Selection selection, Results results) {
        for (boolean curve : List.of(false, true)) {
            String work = "bus: ZeroMQ router" + (curve ? ", CURVE" : "");
            if (selection.includes(work)) {
                Progress.say(work);
                Figure ours = turnout(curve); // first, since it warms the agents up
                results.put(new Line(work, ours, List.of(new Line.Peer("VOLTTRON", volttron(curve), 0)), 10, true));
            }
        }
    }

    private static Figure turnout(boolean curve) {
        Traffic.Route route = traffic -> {
            PlatformConfig platform = Agents.platform(traffic, curve);
            traffic.own(Router.start(platform));
            return Agents.connect(traffic, platform);
        };
        return Traffic.rate(route, JAVAS_WARM_UP, MEASURED);
    }

    private static Figure volttron(boolean curve) {
        String root = System.getenv("VOLTTRON_ROOT");
        if (root == null) {
            return Figure.Missing.NOT_INSTALLED;
        }
        Traffic.Route route = traffic -> {
            PlatformConfig platform = Agents.platform(traffic, curve);
            traffic.own(startVolttron(Path.of(root).toAbsolutePath(), platform)).awaitLine("ready");
            return Agents.connect(traffic, platform);
        };
        return Traffic.rate(route, PYTHONS_WARM_UP, MEASURED);
    }

    private static Program startVolttron(Path root, PlatformConfig platform) throws IOException {
        ProcessBuilder python = new ProcessBuilder(
                root.resolve("env/bin/python").toString(),
                "-uc",
                Resources.toString(Resources.getResource(RouterSuite.class, "router.py"), StandardCharsets.UTF_8),
                platform.addresses().get(0).toString(),
                platform.authenticates() ? "curve" : "plain");
        python.environment().put("VOLTTRON_HOME", platform.home().toString());
        return Program.start(python.directory(root.toFile()));
    }
}
