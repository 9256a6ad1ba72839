package io.turnout.engine.internal.dispatch;

import io.turnout.engine.Overflow;
import io.turnout.stress.concurrency.Race;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("interleavings")
class MailboxInterleavingsTest {
    @ParameterizedTest
    @ValueSource(classes = {GoingToSleep.class, MakingRoom.class, DroppingTheOldest.class, Sharing.class})
    void whileOffering(Class<? extends Race> race) throws NoSuchMethodException {
        Race.explore(race, 2);
    }

    public static class GoingToSleep extends MailboxRace {
        private boolean asleep;

        public GoingToSleep() {
            super(Overflow.BLOCK);
        }

        @Override
        protected void first() {
            offer('a');
        }

        @Override
        protected void second() {
            asleep = member.wakeOnEntry();
        }

        @Override
        protected void afterwards() {
            check(!asleep || memberWoken, "no member sleeps through a letter");
        }
    }

    public static class MakingRoom extends MailboxRace {
        private boolean taken;

        public MakingRoom() {
            super(Overflow.BLOCK);
            offer('a');
        }

        @Override
        protected void first() {
            feederWoken = false;
            taken = offer('b');
        }

        @Override
        protected void second() {
            poll(member);
        }

        @Override
        protected void afterwards() {
            check(taken || feederWoken, "a feeder that finds no room is told when there is");
            poll(member);
            check(handled.equals(taken ? "ab" : "a"), "what was taken is handled");
        }
    }

    public static class DroppingTheOldest extends MailboxRace {
        public DroppingTheOldest() {
            super(Overflow.DROP_OLDEST);
            offer('a');
        }

        @Override
        protected void first() {
            check(offer('b') && offer('c'), "nothing waits");
        }

        @Override
        protected void second() {
            poll(member);
        }

        @Override
        protected void afterwards() {
            poll(member);
            check(handled.matches("[ab]?c"), "the letter being handled is spared, and the newest comes last");
            check(handled.length() + mailbox.dropped() == 3, "what is dropped is counted");
        }
    }

    public static class Sharing extends MailboxRace {
        private final Member other = join();
        private boolean taken;

        public Sharing() {
            super(Overflow.BLOCK);
            offer('a');
        }

        @Override
        protected void first() {
            poll(other);
            taken = offer('b');
        }

        @Override
        protected void second() {
            poll(member);
        }

        @Override
        protected void afterwards() {
            poll(member);
            check(handled.matches(taken ? "ab|ba" : "a"), "each letter goes to one member");
        }
    }
}
