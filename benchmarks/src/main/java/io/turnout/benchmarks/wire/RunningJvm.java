package io.turnout.benchmarks.wire;

import io.turnout.benchmarks.load.Protocol;
import io.turnout.testsupport.Program;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;

/** A broker that runs under {@link Hosted}. */
final class RunningJvm extends RunningProgram {
    private int questions;

    RunningJvm(ToIntFunction<Protocol> ports, Supplier<Program> command) {
        super(ports, command);
    }

    @Override
    public void restart() {
        questions = 0;
        super.restart();
    }

    @Override
    public Counters counters() throws IOException {
        OutputStream input = program.process().getOutputStream();
        input.write('\n');
        input.flush();
        String prefix = Hosted.answerTo(++questions);
        String[] numbers = program.awaitLine(prefix).substring(prefix.length()).split(" ", -1);
        return new Counters(Double.parseDouble(numbers[0]), Double.parseDouble(numbers[1]), Long.parseLong(numbers[2]));
    }
}
