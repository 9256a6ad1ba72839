package io.turnout.benchmarks.wire;

import io.turnout.benchmarks.load.Protocol;
import io.turnout.testsupport.Program;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;

/** A broker that is a child of this process. */
class RunningProgram implements Running {
    private final ToIntFunction<Protocol> ports;
    private final Supplier<Program> command;
    Program program;

    RunningProgram(ToIntFunction<Protocol> ports, Supplier<Program> command) {
        this.ports = ports;
        this.command = command;
        program = command.get();
    }

    @Override
    public int port(Protocol protocol) {
        return ports.applyAsInt(protocol);
    }

    @Override
    public ProcessHandle process() {
        return program.process().toHandle();
    }

    @Override
    public void restart() {
        program.close();
        program = command.get();
    }

    @Override
    public String lastWords() {
        return program.process().isAlive() ? "" : "\n" + program.result();
    }

    @Override
    public void close() {
        program.close();
    }
}
