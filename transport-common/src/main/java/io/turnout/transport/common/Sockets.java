package io.turnout.transport.common;

import io.turnout.broker.spi.BrokerRuntime;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A server's open sockets, and those among them that wait for the end of the turn or for room. The loop owns it. */
final class Sockets {
    /** However low the memory limit, there is room for this many of the largest bodies. */
    private static final long LEAST_BODIES_IN = 5;

    private static final long LEAST_BODIES_OUT = 3;

    final Strangers strangers;
    final LoginGate gate;
    final UnfinishedInput unfinished;
    final UnsentOutput unsent;
    final ReadSizes readSizes = new ReadSizes();

    private final BrokerRuntime broker;
    private final Admission admission;
    private final long handshakeMillis;
    private final Set<Wire> open = new HashSet<>();
    private final ArrayDeque<Outbound> unflushed = new ArrayDeque<>();
    private final ArrayDeque<Inbound> throttled = new ArrayDeque<>();
    private @Nullable String reportedShortage;

    Sockets(BrokerRuntime broker, ScheduledExecutorService loop, Limits limits) {
        this.broker = broker;
        handshakeMillis = limits.handshakeTimeout().toMillis();
        strangers = new Strangers(limits.maxPendingLogins(), limits.memoryBytes() / 2);
        gate = new LoginGate(broker, loop);
        admission = new Admission(limits.maxConnections());
        int body = broker.maxBodyBytes();
        unfinished = new UnfinishedInput(open, Math.max(limits.memoryBytes(), LEAST_BODIES_IN * body));
        unsent = new UnsentOutput(open, loop, Math.max(limits.memoryBytes(), LEAST_BODIES_OUT * body), body);
    }

    BrokerRuntime broker() {
        return broker;
    }

    long handshakeMillis() {
        return handshakeMillis;
    }

    boolean admitsAnother() {
        return admission.admitsAnother(open.size());
    }

    void add(Wire wire) {
        open.add(wire);
        strangers.add(wire);
    }

    void remove(Wire wire) {
        open.remove(wire);
        strangers.remove(wire);
        release(wire);
        throttled.remove(wire.inbound);
    }

    /** Stops counting the memory of a socket that has closed. */
    void release(Wire wire) {
        unfinished.release(wire.inbound.share);
        unsent.update(wire.outbound.share, 0);
    }

    boolean isEmpty() {
        return open.isEmpty();
    }

    void forEach(Consumer<Wire> action) {
        List.copyOf(open).forEach(action);
    }

    void flushLater(Outbound outbound) {
        unflushed.add(outbound);
    }

    void flush() {
        for (int count = unflushed.size(); count > 0; count--) {
            Outbound outbound = unflushed.remove();
            if (!outbound.flush()) {
                unflushed.add(outbound);
            }
        }
    }

    boolean admitsPublishers() {
        return broker.hasRoom() && broker.shortage() == null;
    }

    void throttle(Inbound publisher) {
        throttled.add(publisher);
        publisher.report(broker.shortage());
    }

    boolean hasThrottled() {
        return !throttled.isEmpty();
    }

    /** Tells throttled publishers when a shortage starts or ends, and reads from them again once there is room. */
    void reviewThrottled() {
        if (throttled.isEmpty()) {
            return;
        }
        String shortage = broker.shortage();
        if (!Objects.equals(shortage, reportedShortage)) {
            reportedShortage = shortage;
            throttled.forEach(publisher -> publisher.report(shortage));
        }
        while (!throttled.isEmpty() && admitsPublishers()) {
            Inbound publisher = throttled.remove();
            publisher.report(null);
            publisher.resume();
        }
    }
}
