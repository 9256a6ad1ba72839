package io.turnout.bus.zmq.internal.agent;

import io.turnout.bus.BusException;
import io.turnout.bus.BusSettings;
import io.turnout.bus.spi.Acknowledgement;
import io.turnout.bus.spi.Inbox;
import io.turnout.bus.vip.VipMessage;
import io.turnout.bus.vip.VipSource;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/**
 * Passes what a dealer receives to the inboxes that want it. While one is full it asks the router to hold publications
 * back, so that answers to the busy handler's own calls still get through. The dealer's thread alone calls it, but for
 * {@link #add} and {@link #remove}.
 */
final class InboxDispatcher {
    /** Bounds what was on its way when the router was asked to hold, and what a router that cannot hold sends on. */
    private static final int MAX_OVERFLOW = 200_000;

    record Reading(VipSource source, Inbox<VipMessage> inbox, Queue<VipMessage> overflow) {}

    private final List<Reading> readings = new CopyOnWriteArrayList<>();
    /** The router lists an agent, and peers may call it, before its link's inbox is subscribed. */
    private final Queue<VipMessage> early = new ArrayDeque<>();

    private final Consumer<String> askRouter;
    private final BusSettings settings;
    private int overflowing;
    private long dropped;
    private boolean holding;
    private volatile boolean hasInbox;

    InboxDispatcher(BusSettings settings, Consumer<String> askRouter) {
        this.settings = settings;
        this.askRouter = askRouter;
    }

    Reading add(VipSource source, Inbox<VipMessage> inbox) {
        Reading reading = new Reading(source, inbox, new ArrayDeque<>());
        readings.add(reading);
        if (source.kind() == VipSource.Kind.INBOX) {
            hasInbox = true;
        }
        return reading;
    }

    /** Removes a subscription, and tells whether it was the last of its source. */
    boolean remove(Reading reading) {
        readings.remove(reading);
        return readings.stream().noneMatch(other -> other.source().equals(reading.source()));
    }

    void deliver(VipMessage message, boolean published) {
        if (published || passOnEarly()) {
            pass(message, published);
        } else if (early.size() < settings.receiveBuffer()) {
            early.add(message);
        }
    }

    /** Returns false if there is no inbox yet. */
    private boolean passOnEarly() {
        while (hasInbox && !early.isEmpty()) {
            pass(early.remove(), false);
        }
        return early.isEmpty() && hasInbox;
    }

    private void pass(VipMessage message, boolean published) {
        for (Reading reading : readings) {
            boolean wanted = reading.source().kind() == VipSource.Kind.PUBLICATIONS
                    ? published && message.text(1).startsWith(reading.source().prefix())
                    : !published;
            if (wanted && !(reading.overflow().isEmpty() && reading.inbox().offer(message, Acknowledgement.NONE))) {
                keep(reading, message);
            }
        }
    }

    private void keep(Reading reading, VipMessage message) {
        if (reading.overflow().size() < MAX_OVERFLOW) {
            reading.overflow().add(message);
            overflowing++;
        } else if (Long.bitCount(++dropped) == 1) {
            settings.report(new BusException("the handler of " + reading.source() + " is " + MAX_OVERFLOW
                    + " messages behind; dropped so far: " + dropped));
        }
    }

    /** Moves overflow on as far as there is room, and tells whether some is left. */
    boolean catchUp() {
        passOnEarly();
        if (overflowing > 0) {
            overflowing = 0;
            for (Reading reading : readings) {
                Queue<VipMessage> overflow = reading.overflow();
                while (!overflow.isEmpty() && reading.inbox().offer(overflow.element(), Acknowledgement.NONE)) {
                    overflow.remove();
                }
                overflowing += overflow.size();
            }
        }
        if (holding != (overflowing > 0)) {
            holding = !holding;
            askRouter.accept(holding ? "hold" : "release");
        }
        return holding;
    }
}
