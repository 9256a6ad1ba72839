package io.turnout.journal;

import io.turnout.engine.Engine;
import io.turnout.journal.spi.JournalAccess;
import io.turnout.journal.spi.RecordKind;
import io.turnout.journal.spi.RecordLog;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Random;

/** Records samples and records until it is killed, and prints what it has given out and what is synced. */
final class EndlessWriter {
    private EndlessWriter() {}

    public static void main(String[] arguments) throws InterruptedException {
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.builder(Path.of(arguments[0]))
                    .fileBytes(Samples.MIB)
                    .attach(engine);
            RecordLog log = ((JournalAccess) journal).openRecordLog(() -> {});
            Random random = new Random();
            for (int round = 0; ; round++) {
                Samples.publish(engine, random.nextInt(300), random.nextInt(300));
                long last = Samples.publish(engine, 1, random.nextInt(10) == 0 ? 1_500_000 : 10);
                System.out.println("published " + last);
                byte[] payload = ByteBuffer.allocate(Long.BYTES).putLong(last).array();
                log.append(RecordKind.ENQUEUE, last, payload, 0, payload.length);
                if (round % 3 == 0) {
                    journal.awaitSynced(last);
                    System.out.println("synced " + last + " in round " + round + ".");
                }
            }
        }
    }
}
