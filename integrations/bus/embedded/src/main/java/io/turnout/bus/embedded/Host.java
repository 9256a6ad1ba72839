package io.turnout.bus.embedded;

import io.turnout.engine.Engine;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A registered engine, which its name does not keep alive, and the queues that its links share. */
final class Host {
    private final WeakReference<Engine> engine;
    private final Map<String, Queues> queues = new ConcurrentHashMap<>();

    Host(Engine engine) {
        this.engine = new WeakReference<>(engine);
    }

    @Nullable
    Engine engine() {
        return engine.get();
    }

    Queues queues(String virtualHost) {
        return queues.computeIfAbsent(virtualHost, name -> new Queues());
    }
}
