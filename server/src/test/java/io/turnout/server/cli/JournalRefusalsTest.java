package io.turnout.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.engine.Engine;
import io.turnout.journal.Journal;
import io.turnout.journal.spi.JournalAccess;
import io.turnout.testsupport.NewJdk;
import io.turnout.testsupport.Program;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JournalRefusalsTest {
    @TempDir
    Path directory;

    @Test
    void aReplayFromBeyondTheEndIsRefusedInOneLine() {
        try (Engine engine = Engine.start()) {
            Journal.attach(engine, directory);
            engine.publisher().publish("only", new byte[0]);
        }
        String refusal = "turnout: a replay cannot start at sequence 5000: the journal ends at sequence 0";
        assertThat(Run.of("replay", directory, "--from", 5000).exitsWith(1))
                .startsWith(refusal)
                .hasLineCount(1);
        assertThat(Run.of("replay", directory, "--from", 5000, "--follow").exitsWith(1))
                .startsWith(refusal);
        assertThat(Run.of("replay", directory, "--from", 1).keys()).isEmpty();
    }

    @Test
    @Tag("interop")
    void serveNamesTheFlagThatAJvmWhichDeniesUnsafeNeeds() {
        List<Object> command = new ArrayList<>(JournalAccess.JVM_FLAGS);
        command.add("--enable-native-access=ALL-UNNAMED"); // as the jar's manifest does
        command.addAll(List.of("--sun-misc-unsafe-memory-access=deny", Turnout.class.getName()));
        command.addAll(List.of("serve", "--http=off", "--amqp=0", "--stomp=off", "--data", directory));
        assertThat(NewJdk.java(command.toArray()).result())
                .isEqualTo(new Program.Result(
                        1, "", "turnout: the journal needs this JVM flag: --sun-misc-unsafe-memory-access=allow\n"));
    }
}
