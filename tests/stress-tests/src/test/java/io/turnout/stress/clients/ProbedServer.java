package io.turnout.stress.clients;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.turnout.server.cli.Turnout;
import io.turnout.testsupport.Leaks;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;

/** The {@code turnout} command, with a thread that answers each line of input with the process's footprint. */
final class ProbedServer {
    private ProbedServer() {}

    public static void main(String[] arguments) throws IOException {
        Thread probe = new Thread(ProbedServer::answer, "probe");
        probe.setDaemon(true);
        probe.start();
        Turnout.main(arguments);
    }

    private static void answer() {
        try (BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
            for (String label = in.readLine(); label != null; label = in.readLine()) {
                Leaks.track(true);
                Leaks.collect().forEach(leak -> System.err.println("LEAK " + leak));
                System.out.println(label + Footprint.ofThisProcess());
            }
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
