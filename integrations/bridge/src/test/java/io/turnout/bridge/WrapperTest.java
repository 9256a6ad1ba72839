package io.turnout.bridge;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.turnout.bus.BusSettings;
import io.turnout.engine.Engine;
import io.turnout.journal.Journal;
import io.turnout.transport.common.WireServer;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What attaches to an engine or a journal says so when it is given a wrapper. */
class WrapperTest {
    private final BridgeBuilder bridge =
            Bridge.to(BusSettings.of("amqp://127.0.0.1:1")).outbound("n.#");

    @TempDir
    Path directory;

    @Test
    void aWrappedEngineIsRefusedByName() {
        try (Engine engine = Engine.start()) {
            Engine wrapped = wrap(Engine.class, engine);
            assertRefused(() -> Journal.attach(wrapped, directory), "Engine.start");
            Journal journal = Journal.attach(engine, directory);
            assertRefused(() -> WireServer.builder(wrapped).start(), "Engine.start");
            assertRefused(() -> bridge.start(wrapped, journal), "Engine.start");
        }
    }

    @Test
    void aWrappedJournalIsRefusedByName() {
        try (Engine engine = Engine.start()) {
            Journal wrapped = wrap(Journal.class, Journal.attach(engine, directory));
            assertRefused(() -> WireServer.builder(engine).journal(wrapped).start(), "Journal.attach");
            assertRefused(() -> bridge.start(engine, wrapped), "Journal.attach");
        }
    }

    private static void assertRefused(ThrowingCallable attach, String source) {
        assertThatIllegalArgumentException().isThrownBy(attach).withMessageContainingAll(source, "Proxy");
    }

    private static <T> T wrap(Class<T> type, T real) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, args) -> method.invoke(real, args)));
    }
}
