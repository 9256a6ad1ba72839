package io.turnout.journal;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.engine.Engine;
import io.turnout.engine.spi.EventView;
import io.turnout.journal.spi.EventCursor;
import io.turnout.journal.spi.JournalAccess;
import io.turnout.testsupport.Program;
import java.lang.ref.SoftReference;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MemoryPressureTest {
    @Test
    void publishingAndReadingGoOnAfterTheCollectorTakesTheirBuffers(@TempDir Path directory) {
        try (Program program = Program.java(Samples.commandInHeap(128, Squeezed.class, directory))) {
            assertThat(program.output()).contains("read 24");
        }
    }

    static final class Squeezed {
        static byte[] tooLarge;

        public static void main(String[] arguments) throws Exception {
            try (Engine engine = Engine.start()) {
                Journal journal = Journal.attach(engine, Path.of(arguments[0]));
                for (int round = 0; round < 8; round++) {
                    Samples.publish(engine, 2, 100);
                    journal.awaitSynced(Samples.publish(engine, 1, 3 << 20));
                    clearSoftReferences();
                }
                long read = 0;
                try (EventCursor cursor = ((JournalAccess) journal).openEventCursor()) {
                    for (EventView event; (event = cursor.next()) != null; read++) {
                        byte[] expected = Samples.body(read, read % 3 == 2 ? 3 << 20 : 100);
                        assertThat(event.sequence()).isEqualTo(read);
                        assertThat(Arrays.mismatch(event.body().toArray(), expected))
                                .isEqualTo(-1);
                        clearSoftReferences();
                    }
                }
                System.out.println("read " + read);
            }
        }

        private static void clearSoftReferences() {
            SoftReference<Object> witness = new SoftReference<>(new Object());
            try {
                tooLarge = new byte[126 << 20];
            } catch (OutOfMemoryError expected) {
                // The JVM clears them all before it gives up.
            }
            assertThat(witness.get()).isNull();
        }
    }
}
