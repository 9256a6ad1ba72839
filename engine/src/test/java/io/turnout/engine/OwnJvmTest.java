package io.turnout.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What shows only in a small heap, or with assertions off. */
class OwnJvmTest {
    @ParameterizedTest
    @ValueSource(strings = {"busy", "waiting", "ended", "batches"})
    void manyPublishingThreadsCostBoundedMemory(String scenario) throws Exception {
        run(ManyPublishers.class, scenario);
    }

    @Test
    void aKeptEventThrowsWithAssertionsOff() throws Exception {
        assertThat(run(KeepsAnEvent.class, "")).contains("keep event.copy()");
    }

    private static String run(Class<?> main, String argument) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx" + ManyPublishers.HEAP_MIB + "m",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-cp",
                        System.getProperty("java.class.path"),
                        main.getName(),
                        argument)
                .redirectErrorStream(true)
                .start();
        try {
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            assertThat(process.waitFor()).as(output).isZero();
            return output;
        } finally {
            process.destroyForcibly();
        }
    }

    static final class KeepsAnEvent {
        private KeepsAnEvent() {}

        public static void main(String[] arguments) {
            List<Event> kept = new ArrayList<>();
            try (Engine engine = Engine.start()) {
                engine.subscribe("#", event -> {
                    kept.forEach(previous -> System.out.println(previous.key()));
                    kept.add(event);
                });
                engine.publisher().publish("first", new byte[0]);
                engine.publisher().publish("second", new byte[0]);
            }
        }
    }
}
