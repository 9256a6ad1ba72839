package io.turnout.engine.internal.dispatch;

import io.turnout.engine.Event;
import io.turnout.engine.Overflow;
import io.turnout.engine.WaitStrategy;
import io.turnout.engine.internal.ring.Ring;
import io.turnout.engine.internal.route.Topology;
import io.turnout.engine.spi.EventView;
import io.turnout.stress.concurrency.Race;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** A mailbox for one event, with one member. Each event is one character. */
abstract class MailboxRace extends Race {
    final Mailbox mailbox;
    final Member member;
    String handled = "";
    boolean memberWoken;
    boolean feederWoken;

    private final Feed feed;
    private final Dispatcher dispatcher = new Dispatcher(
            new Ring(1, 0, 0, () -> 0),
            new Topology(),
            new DispatchOptions(1, WaitStrategy.SLEEPING, Thread::new, Duration.ZERO, null));

    MailboxRace(Overflow overflow) {
        mailbox = new Mailbox(
                new SubscriptionPlan("test", Set.of(), 1, overflow, null, false), List.of(), () -> feederWoken = true);
        feed = new Feed(
                dispatcher, mailbox, new Feeder(dispatcher, new Worker("feeder", WaitStrategy.SLEEPING), () -> {}));
        member = join();
    }

    final Member join() {
        return mailbox.join(new Member(dispatcher, "member", feed, () -> memberWoken = true, null));
    }

    final boolean offer(char letter) {
        EventView event = new EventView();
        event.wrap(new byte[] {(byte) letter}, 0, 0, 0, 0, 0, 1);
        event.stamp(letter, 0, 0, 0);
        boolean taken = feed.writer.offer(event);
        feed.writer.flush();
        return taken;
    }

    final void poll(Member poller) {
        poller.poll(this::handle, 1);
    }

    private synchronized void handle(Event event) {
        handled += (char) event.body().getByte(0);
    }
}
