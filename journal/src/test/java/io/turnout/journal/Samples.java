package io.turnout.journal;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.engine.Engine;
import io.turnout.engine.Event;
import io.turnout.engine.Publisher;
import io.turnout.engine.spi.EngineAccess;
import io.turnout.engine.spi.EventView;
import io.turnout.journal.spi.JournalAccess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Events whose key and body follow from their sequence, so that any that is read back can be checked. */
public final class Samples {
    public static final int MIB = 1 << 20;

    private Samples() {}

    static String key(long sequence) {
        return "sample." + sequence % 7 + ".n" + sequence % 100;
    }

    static byte[] body(long sequence, int length) {
        byte[] body = new byte[length];
        new SplittableRandom(sequence).nextBytes(body);
        return body;
    }

    /** Publishes from the one publishing thread, and returns the last sequence. */
    public static long publish(Engine engine, int count, int bodyLength) {
        Publisher publisher = engine.publisher();
        long sequence = ((EngineAccess) engine).lastSequence();
        for (int i = 0; i < count; i++) {
            sequence = publisher.publish(key(sequence + 1), body(sequence + 1, bodyLength));
        }
        return sequence;
    }

    /** Gives the samples' exchange an id, so that the journal adds no record of its own for it. */
    public static void identifyExchange(Engine engine) {
        EngineAccess.of(engine).setExchangeId(engine.exchange(Engine.DEFAULT_EXCHANGE), 1);
    }

    /** Runs a writer that records so many samples in files of 1 MiB, and closes it. */
    public static void record(Path directory, int count, int bodyLength) {
        try (Engine engine = Engine.start()) {
            Journal.builder(directory).fileBytes(MIB).attach(engine);
            publish(engine, count, bodyLength);
        }
    }

    static long check(Event event) {
        long sequence = event.sequence();
        if (!event.key().contentEquals(key(sequence))
                || !Arrays.equals(
                        event.body().toArray(), body(sequence, event.body().length()))) {
            throw new AssertionError(event + " is not as it was published");
        }
        return sequence;
    }

    /** Runs a replay of samples, checks each, and returns their sequences. */
    public static List<Long> sequences(Replay replay) {
        List<Long> sequences = new ArrayList<>();
        replay.run(event -> sequences.add(check(event)));
        return sequences;
    }

    public static List<Long> range(long first, long last) {
        return LongStream.rangeClosed(first, last).boxed().toList();
    }

    /** Returns everything about an event as text. */
    public static String describe(Event event) {
        EventView view = (EventView) event;
        return List.of(
                        event.sequence(),
                        event.recordedTimeNanos(),
                        event.timeNanos(),
                        view.flags(),
                        event.virtualHost(),
                        event.exchange(),
                        Arrays.toString(event.key().toArray()),
                        Arrays.toString(view.encodedProperties().toArray()),
                        event.body().length(),
                        Arrays.hashCode(event.body().toArray()))
                .toString();
    }

    public static List<Path> files(Path directory, String suffix) {
        while (true) {
            try (Stream<Path> all = Files.walk(directory)) {
                return all.filter(path -> path.toString().endsWith(suffix))
                        .sorted()
                        .toList();
            } catch (UncheckedIOException deletedMeanwhile) {
                assertThat(directory).exists();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    static void copy(Path from, Path to) throws IOException {
        for (Path path : files(from, "")) {
            Files.copy(path, to.resolve(from.relativize(path)));
        }
    }

    /** Waits until the condition holds. The test's own time limit ends a wait in vain. */
    static void await(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            assertThat(Thread.currentThread().isInterrupted()).as("out of time").isFalse();
            LockSupport.parkNanos(1_000_000);
        }
    }

    /** Returns the arguments that run a class of the tests in a JVM that can open a journal. */
    static Object[] command(Class<?> main, Object... arguments) {
        return commandInHeap(64, main, arguments);
    }

    static Object[] commandInHeap(int mebibytes, Class<?> main, Object... arguments) {
        Object[] own = {"-Xmx" + mebibytes + "m", "-XX:TieredStopAtLevel=1", main.getName()};
        return Stream.of(JournalAccess.JVM_FLAGS.toArray(), own, arguments)
                .flatMap(Arrays::stream)
                .toArray();
    }
}
