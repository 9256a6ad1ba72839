package io.turnout.stress.fuzz;

import io.turnout.engine.Engine;
import io.turnout.journal.Journal;
import io.turnout.journal.JournalException;
import io.turnout.transport.common.WireServer;
import java.nio.file.Path;

/** Over records of queues that are wrong but pass their checksums, a server starts, or refuses as the journal does. */
class JournalRecordsFuzzTest extends JournalTarget {
    @Override
    protected int quickRuns() {
        return 30;
    }

    @Override
    JournalImage change(Choices choices) {
        return original.changed(choices, part -> part.kind() == JournalPart.Kind.RECORDS, true);
    }

    @Override
    boolean checkJournal(Path directory, JournalImage changed) {
        try (Engine engine = Engine.builder().ringSize(64).ringBytes(1 << 16).start()) {
            Journal journal = Journal.builder(directory).fileBytes(1 << 20).attach(engine);
            WireServer.builder(engine).journal(journal).start();
            return true;
        } catch (JournalException refusal) {
            return false;
        }
    }
}
