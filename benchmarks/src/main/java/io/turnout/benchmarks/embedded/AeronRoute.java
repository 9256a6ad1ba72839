package io.turnout.benchmarks.embedded;

import io.aeron.Aeron;
import io.aeron.CommonContext;
import io.aeron.ExclusivePublication;
import io.aeron.Subscription;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.ThreadingMode;
import io.aeron.logbuffer.FragmentHandler;
import org.agrona.CloseHelper;
import org.agrona.concurrent.SleepingMillisIdleStrategy;
import org.agrona.concurrent.UnsafeBuffer;

/** Aeron IPC at its fastest: one exclusive publisher and a spinning subscriber. It has no keys and no routing. */
final class AeronRoute extends Route {
    private static final String CHANNEL = "aeron:ipc?term-length=16m";
    private static final int STREAM = 1;

    private final MediaDriver driver = MediaDriver.launch(new MediaDriver.Context()
            .aeronDirectoryName(CommonContext.generateRandomDirName())
            .threadingMode(ThreadingMode.SHARED)
            .sharedIdleStrategy(new SleepingMillisIdleStrategy(1))
            .termBufferSparseFile(false)
            .dirDeleteOnShutdown(true));
    private final Aeron aeron = Aeron.connect(new Aeron.Context().aeronDirectoryName(driver.aeronDirectoryName()));
    private final ExclusivePublication publication = aeron.addExclusivePublication(CHANNEL, STREAM);
    private final UnsafeBuffer buffer = new UnsafeBuffer(body);
    private final Thread subscriber;
    private volatile boolean closed;

    AeronRoute(Arrivals arrivals) {
        Subscription subscription = aeron.addSubscription(CHANNEL, STREAM);
        FragmentHandler handler = (bytes, offset, length, header) -> arrivals.arrive(bytes.getByte(offset));
        subscriber = new Thread(() -> {
            while (!closed) {
                if (subscription.poll(handler, 256) == 0) {
                    Thread.onSpinWait();
                }
            }
        });
        subscriber.start();
    }

    @Override
    void publish(int keyNumber) {
        while (publication.offer(buffer, 0, BODY_BYTES) < 0) {
            Thread.onSpinWait();
        }
    }

    @Override
    public void close() throws InterruptedException {
        closed = true;
        subscriber.join();
        CloseHelper.closeAll(aeron, driver);
    }
}
