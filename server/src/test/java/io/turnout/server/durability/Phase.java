package io.turnout.server.durability;

import java.util.List;
import java.util.stream.Stream;

/** What a server can be in the middle of, known by the methods on a thread's stack. */
enum Phase {
    /** Any moment under load. */
    LOAD,
    ROLL("write.Roller.roll"),
    RECOVERY("write.Writer.<init>", "assembly.Recovery.run"),
    ACCOUNTS("accounts.Accounts.open"),
    RETENTION("write.Retention.apply"),
    SYNC("write.Syncer.sync"),
    COPYING("store.CopyForward.visit"),
    CHECKPOINT("JournalPersistence.beginCheckpoint", "JournalPersistence.endCheckpoint");

    @SuppressWarnings("ImmutableEnumChecker") // List.of
    private final List<String> methods;

    Phase(String... methods) {
        this.methods = List.of(methods);
    }

    /** Returns the outermost phase of the calling thread. */
    static Phase ofThisThread() {
        return StackWalker.getInstance()
                .walk(frames -> frames.flatMap(frame -> Stream.of(values()).filter(phase -> phase.has(frame)))
                        .reduce(LOAD, (inner, outer) -> outer));
    }

    private boolean has(StackWalker.StackFrame frame) {
        return methods.stream().anyMatch((frame.getClassName() + "." + frame.getMethodName())::endsWith);
    }
}
