package io.turnout.management.metrics;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;

/**
 * Time spent on the processors and in collecting garbage. Micrometer's binders for these listen to every collection,
 * and use names that Prometheus's linter refuses.
 */
final class ProcessTimes implements MeterBinder {
    @Override
    public void bindTo(MeterRegistry registry) {
        ProcessHandle.current()
                .info()
                .totalCpuDuration()
                .ifPresent(
                        used -> FunctionCounter.builder("process.cpu.seconds", registry, unused -> used.toNanos() / 1e9)
                                .description("Processor time used")
                                .register(registry));
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            FunctionTimer.builder(
                            "jvm.gc.collection",
                            collector,
                            GarbageCollectorMXBean::getCollectionCount,
                            GarbageCollectorMXBean::getCollectionTime,
                            MILLISECONDS)
                    .description("Time spent collecting garbage")
                    .tag("gc", collector.getName())
                    .register(registry);
        }
    }
}
