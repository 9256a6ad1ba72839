package io.turnout.stress.concurrency;

import io.turnout.engine.Slice;
import io.turnout.engine.internal.match.IdSet;
import io.turnout.engine.internal.match.PaddedKey;
import io.turnout.engine.internal.ring.Origin;
import io.turnout.engine.internal.ring.Ring;
import io.turnout.engine.internal.ring.RingScanner;
import io.turnout.engine.internal.ring.RingWriter;
import io.turnout.engine.spi.ViewRotation;

/** A ring of two slots, whose events are letters. */
abstract class RingRace extends Race {
    /** Such an event has a chunk to itself, which is reused as soon as it is free. */
    private static final int BODY_BYTES = 17_000;

    private static final Origin ORIGIN = new Origin("/", "");

    final Ring ring = new Ring(2, 3 * BODY_BYTES, 0, () -> 0);

    /** Publishes as the event loop does, spilling when the ring is full. */
    final void write(String letters) {
        RingWriter writer = new RingWriter(ring, true);
        for (int i = 0; i < letters.length(); i++) {
            int bodyAt = writer.stage(ORIGIN, 0, new IdSet(), new PaddedKey(), new Slice(), BODY_BYTES);
            writer.bytes()[bodyAt] = (byte) letters.charAt(i);
            writer.commit();
            writer.send();
        }
    }

    static final class Reader extends RingScanner {
        private String letters = "";

        Reader(Ring ring, Runnable wake) {
            super(ring, ViewRotation.single(), wake);
        }

        @Override
        protected void onEvent() {
            letters += (char) view().body().getByte(0);
        }

        /** Reads what there is now, and returns all that was ever read. */
        String readAll() {
            return scan(2) > 0 ? readAll() : letters;
        }
    }
}
