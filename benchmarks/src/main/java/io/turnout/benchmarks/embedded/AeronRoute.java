package io.turnout.benchmarks.embedded;

import io.aeron.Aeron;
import io.aeron.CommonContext;
import io.aeron.ExclusivePublication;
import io.aeron.ImageFragmentAssembler;
import io.aeron.Subscription;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.ThreadingMode;
import io.aeron.logbuffer.FragmentHandler;
import org.agrona.CloseHelper;
import org.agrona.concurrent.SleepingMillisIdleStrategy;
import org.agrona.concurrent.UnsafeBuffer;

/** Aeron IPC at its fastest: one exclusive publisher and a spinning subscriber. It has no keys and no routing. */
final class AeronRoute extends Route {
    private static final int LEAST_TERM_BYTES = 16 << 20;
    /** Aeron refuses a message over an eighth of a term. */
    private static final int MESSAGES_PER_TERM = 8;

    private static final int STREAM = 1;

    private final MediaDriver driver = MediaDriver.launch(new MediaDriver.Context()
            .aeronDirectoryName(CommonContext.generateRandomDirName())
            .threadingMode(ThreadingMode.SHARED)
            .sharedIdleStrategy(new SleepingMillisIdleStrategy(1))
            .termBufferSparseFile(false)
            .dirDeleteOnShutdown(true));
    private final Aeron aeron = Aeron.connect(new Aeron.Context().aeronDirectoryName(driver.aeronDirectoryName()));
    private final ExclusivePublication publication;
    private final UnsafeBuffer buffer = new UnsafeBuffer(body);
    private final Thread subscriber;
    private volatile boolean closed;

    AeronRoute(int bodyBytes, Arrivals arrivals) {
        super(bodyBytes);
        String channel = "aeron:ipc?mtu=65504|term-length=" + Math.max(LEAST_TERM_BYTES, MESSAGES_PER_TERM * bodyBytes);
        publication = aeron.addExclusivePublication(channel, STREAM);
        Subscription subscription = aeron.addSubscription(channel, STREAM);
        FragmentHandler whole =
                (bytes, offset, length, header) -> arrivals.arrive(length == 0 ? MARK : bytes.getByte(offset));
        FragmentHandler handler =
                bodyBytes > publication.maxPayloadLength() ? new ImageFragmentAssembler(whole) : whole;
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
        while (publication.offer(buffer, 0, body.length) < 0) {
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
