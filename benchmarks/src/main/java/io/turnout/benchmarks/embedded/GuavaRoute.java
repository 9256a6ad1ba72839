package io.turnout.benchmarks.embedded;

import com.google.common.eventbus.AllowConcurrentEvents;
import com.google.common.eventbus.AsyncEventBus;
import com.google.common.eventbus.Subscribe;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Guava's asynchronous event bus, which routes by class and passes the body without copying it. */
final class GuavaRoute extends Route {
    private final ExecutorService executor = Executors.newSingleThreadExecutor();
    private final AsyncEventBus bus = new AsyncEventBus(executor);
    private final Arrivals arrivals;

    GuavaRoute(Arrivals arrivals) {
        this.arrivals = arrivals;
        bus.register(this);
    }

    @Subscribe
    @AllowConcurrentEvents
    void onEvent(byte[] event) {
        arrivals.arrive(event[0]);
    }

    @Override
    void publish(int keyNumber) {
        bus.post(body);
    }

    @Override
    public void close() {
        executor.shutdown();
    }
}
