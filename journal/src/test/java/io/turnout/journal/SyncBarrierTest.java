package io.turnout.journal;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.engine.Engine;
import io.turnout.testsupport.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import jdk.jfr.Event;
import jdk.jfr.Name;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** No killed process shows a missing sync, so this has the flight recorder watch what the journal asks of the system. */
class SyncBarrierTest {
    private static final String WRITE = "jdk.FileWrite";
    private static final String FORCE = "jdk.FileForce";
    private static final String RETURN = "Returned";
    private static final int ROUNDS = 12;

    @Name(RETURN)
    static final class Returned extends Event {}

    @Test
    void everyWriteAndFileNameIsForcedBeforeTheWaitReturns(@TempDir Path scratch) throws IOException {
        Program.Result result =
                Program.java(Samples.command(SyncBarrierTest.class, scratch)).result();
        assertThat(result.exitCode()).as(result.stderr()).isZero();

        List<RecordedEvent> all = RecordingFile.readAllEvents(scratch.resolve("calls.jfr"));
        List<RecordedEvent> forces = named(FORCE, all);
        List<RecordedEvent> writes = named(WRITE, all).stream()
                .filter(write -> pathOf(write).endsWith(".cq4"))
                .toList();
        assertThat(writes.stream().map(SyncBarrierTest::pathOf).distinct()).hasSizeGreaterThan(3);
        assertThat(named(RETURN, all)).hasSize(ROUNDS).allSatisfy(returned -> {
            Instant by = returned.getStartTime();
            for (RecordedEvent write : writes) {
                if (write.getEndTime().isBefore(by)) {
                    assertThat(isForced(pathOf(write), write.getEndTime(), by, forces))
                            .as("%s", write)
                            .isTrue();
                    Instant created = writes.stream()
                            .filter(other -> pathOf(other).equals(pathOf(write)))
                            .map(RecordedEvent::getStartTime)
                            .min(Instant::compareTo)
                            .orElseThrow();
                    String folder = String.valueOf(Path.of(pathOf(write)).getParent());
                    assertThat(isForced(folder, created, by, forces))
                            .as("name of %s", write)
                            .isTrue();
                }
            }
        });
    }

    /** Runs in a JVM of its own, since the flight recorder rewrites the JDK's classes. */
    public static void main(String[] arguments) throws Exception {
        Path scratch = Path.of(arguments[0]);
        try (Recording recording = new Recording();
                Engine engine = Engine.start()) {
            recording.enable(WRITE).withoutStackTrace().withThreshold(Duration.ZERO);
            recording.enable(FORCE).withoutStackTrace().withThreshold(Duration.ZERO);
            recording.enable("jdk.FileRead"); // Java 25 reports a write at a position only if reads are reported too
            recording.start();
            Samples.identifyExchange(engine); // or copies of its record would be written beside the waits
            Journal journal = Journal.builder(scratch.resolve("journal"))
                    .fileBytes(Samples.MIB)
                    .attach(engine);
            for (int round = 0; round < ROUNDS; round++) {
                journal.awaitSynced(Samples.publish(engine, round % 3 == 2 ? 400 : 1, 4000));
                new Returned().commit();
            }
            recording.stop();
            recording.dump(scratch.resolve("calls.jfr"));
        }
    }

    private static boolean isForced(String path, Instant after, Instant by, List<RecordedEvent> forces) {
        return forces.stream()
                .anyMatch(force -> pathOf(force).equals(path)
                        && !force.getStartTime().isBefore(after)
                        && !force.getEndTime().isAfter(by));
    }

    private static List<RecordedEvent> named(String name, List<RecordedEvent> events) {
        return events.stream()
                .filter(event -> event.getEventType().getName().equals(name))
                .toList();
    }

    private static String pathOf(RecordedEvent event) {
        return String.valueOf(event.getString("path"));
    }
}
