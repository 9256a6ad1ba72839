package io.turnout.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.testsupport.Program;
import org.junit.jupiter.api.Test;

class JvmSetupTest {
    @Test
    void aThreadThatDiesOfAFullHeapEndsTheProcess() {
        try (Program program = Program.java("-Xmx16m", Glutton.class.getName())) {
            Program.Result result = program.result();

            assertThat(result.stderr()).contains("turnout: out of memory");
            assertThat(result.exitCode()).isEqualTo(1);
        }
    }

    static final class Glutton {
        static Object[] kept;

        public static void main(String[] arguments) throws Exception {
            JvmSetup.prepare();
            new Thread(() -> {
                        while (true) {
                            kept = new Object[] {kept};
                        }
                    })
                    .start();
            Thread.currentThread().join();
        }
    }
}
