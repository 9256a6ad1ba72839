package io.turnout.examples;

import io.turnout.engine.Engine;
import io.turnout.engine.Publisher;
import io.turnout.engine.Slice;
import io.turnout.journal.Journal;
import io.turnout.journal.Playback;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;

/** Rebuilds balances from the journal in the given directory, and then follows new deposits. Run it more than once. */
public final class RebuildState {
    private RebuildState() {}

    public static void main(String[] args) throws InterruptedException {
        Map<String, Long> balances = new TreeMap<>();
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.attach(engine, Path.of(args[0]));
            long start = engine.publisher().publish("service.started", new byte[0]);
            CountDownLatch seenToday = new CountDownLatch(2);

            // One handler gets the past and then the present, with no gap and no repeat.
            try (Playback playback = journal.replay()
                    .patterns("deposit.*")
                    .follow()
                    .start(deposit -> {
                        balances.merge(
                                deposit.word(1).toString(), deposit.body().getLong(0), Long::sum);
                        if (deposit.sequence() > start) {
                            seenToday.countDown();
                        }
                    })) {
                Publisher publisher = engine.publisher();
                publisher.publish("deposit.rent", amount(100));
                journal.awaitSynced(publisher.publish("deposit.travel", amount(30)));
                seenToday.await();
            }
        }
        System.out.println("Balances: " + balances);
    }

    private static Slice amount(long value) {
        return Slice.of(new byte[Long.BYTES]).putLong(0, value);
    }
}
