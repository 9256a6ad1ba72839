package io.turnout.broker;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.broker.spi.Fetched;
import io.turnout.engine.Engine;
import io.turnout.journal.Journal;
import io.turnout.journal.JournalException;
import io.turnout.journal.spi.JournalAccess;
import io.turnout.journal.spi.RecordLog;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real journal that can be made to report that it is behind, or has failed, as it does on a full or broken disk. */
class LaggingJournalTest {
    private static final int MEMORY = 1 << 20;

    private Rig rig;
    private Peer peer;
    private boolean behind = true;
    private JournalException failure;

    @BeforeEach
    void queueAMessageThatIsInTheJournalAlone(@TempDir Path directory) {
        rig = Rig.of(engine -> attach(engine, directory), MEMORY);
        peer = rig.connect().queue("q").queue("ballast");
        peer.send("ballast", "x".repeat(MEMORY / 2)).send("q", "a");
    }

    @AfterEach
    void close() {
        rig.close();
    }

    @Test
    void aGetIsPutOffAndNeverToldThatTheQueueIsEmpty() {
        assertThat(peer.session.get("q", true, new Inbox(rig))).isEqualTo(Fetched.NOT_YET);
        behind = false;
        assertThat(peer.drain("q")).containsExactly("a");
    }

    @Test
    void nothingWaitsForAJournalThatHasFailed() {
        peer.sync();
        failure = new JournalException("the disk is broken");
        assertThat(peer.session.get("q", true, new Inbox(rig))).isEqualTo(Fetched.EMPTY);
        Inbox replay = peer.consumeFrom("q", "first");
        rig.until(() -> replay.cancelled);
    }

    private Journal attach(Engine engine, Path directory) {
        Journal real = Journal.attach(engine, directory);
        InvocationHandler handler = (proxy, method, arguments) -> switch (method.getName()) {
            case "writtenSequence" -> behind ? (Object) RecordLog.NONE : method.invoke(real, arguments);
            case "openRecordLog" -> failing((RecordLog) method.invoke(real, arguments));
            default -> method.invoke(real, arguments);
        };
        return (Journal) proxy(handler, Journal.class, JournalAccess.class);
    }

    private Object failing(RecordLog real) {
        return proxy(
                (proxy, method, arguments) ->
                        method.getName().equals("failure") ? failure : method.invoke(real, arguments),
                RecordLog.class);
    }

    private static Object proxy(InvocationHandler handler, Class<?>... types) {
        return Proxy.newProxyInstance(Journal.class.getClassLoader(), types, handler);
    }
}
