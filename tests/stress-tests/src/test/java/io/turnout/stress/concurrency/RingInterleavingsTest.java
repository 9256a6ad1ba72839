package io.turnout.stress.concurrency;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("interleavings")
class RingInterleavingsTest {
    @ParameterizedTest
    @ValueSource(classes = {ReusingAChunk.class, GoingToSleep.class, OpeningMidStream.class, Closing.class})
    void whileWriting(Class<? extends Race> race) throws NoSuchMethodException {
        Race.explore(race, 2);
    }

    @Test
    void twoWritersOverfillTheRing() throws NoSuchMethodException {
        Race.explore(Overfilling.class, 3);
    }

    public static class Overfilling extends RingRace {
        private final Reader reader = new Reader(ring, () -> {});

        @Override
        protected void first() {
            write("ab");
        }

        @Override
        protected void second() {
            write("X");
        }

        @Override
        protected void third() {
            reader.readAll();
        }

        @Override
        protected void afterwards() {
            String read = reader.readAll();
            check(read.length() == 3 && read.replace("X", "").equals("ab"), "each is read once, in its writer's order");
        }
    }

    public static class ReusingAChunk extends RingRace {
        private final Reader reader = new Reader(ring, () -> {});

        public ReusingAChunk() {
            write("a");
        }

        @Override
        protected void first() {
            write("bc");
        }

        @Override
        protected void second() {
            reader.readAll();
        }

        @Override
        protected void afterwards() {
            check(reader.readAll().equals("abc"), "no event is overwritten under its reader");
        }
    }

    public static class GoingToSleep extends RingRace {
        private boolean woken;
        private boolean asleep;
        private final Reader reader = new Reader(ring, () -> woken = true);

        @Override
        protected void first() {
            write("a");
        }

        @Override
        protected void second() {
            asleep = reader.wakeOnNextEvent();
        }

        @Override
        protected void afterwards() {
            check(!asleep || woken, "no reader sleeps through an event");
        }
    }

    public static class OpeningMidStream extends RingRace {
        private Reader late;

        @Override
        protected void first() {
            write("abc");
        }

        @Override
        protected void second() {
            late = new Reader(ring, () -> {});
            write("X");
        }

        @Override
        protected void afterwards() {
            String read = late.readAll();
            check(read.contains("X") && "abc".endsWith(read.replace("X", "")), "every later event is seen");
        }
    }

    public static class Closing extends RingRace {
        private final Reader reader = new Reader(ring, () -> {});
        private boolean refused;
        private boolean seemedDrained;

        @Override
        protected void first() {
            try {
                write("a");
            } catch (IllegalStateException closed) {
                refused = true;
            }
        }

        @Override
        protected void second() {
            ring.close();
            seemedDrained = ring.isDrained();
        }

        @Override
        protected void afterwards() {
            check(refused || !seemedDrained, "an accepted event is waited for");
            check(reader.readAll().equals(refused ? "" : "a"), "a refused event is not read");
        }
    }
}
