package io.turnout.transport.common.connection;

import io.netty.channel.ChannelHandler;
import io.turnout.broker.spi.BrokerRuntime;
import io.turnout.broker.spi.MemoryBudget;
import io.turnout.transport.common.internal.buffer.ReadSizes;
import io.turnout.transport.common.internal.login.LoginGate;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A server's open connections, the limits that they share, and which of them have output on hold or are throttled.
 * The loop owns it. */
public final class Connections {
    final PendingLogins pendingLogins;
    public final LoginGate gate;
    final SocketMemory memory;
    final Consumer<Error> onError;
    public final ReadSizes readSizes = new ReadSizes();

    private final BrokerRuntime broker;
    private final ConnectionCountLimit countLimit;
    private final long handshakeMillis;
    private final Set<ConnectionHandler> open = new HashSet<>();
    private final ArrayDeque<Outbound> held = new ArrayDeque<>();
    private final ArrayDeque<Inbound> throttled = new ArrayDeque<>();
    private @Nullable String reportedShortage;

    public Connections(
            BrokerRuntime broker,
            MemoryBudget budget,
            ScheduledExecutorService loop,
            ConnectionLimits limits,
            Consumer<Error> onError) {
        this.onError = onError;
        this.broker = broker;
        handshakeMillis = limits.handshakeTimeout().toMillis();
        pendingLogins = new PendingLogins(limits.maxPendingLogins(), budget.logins);
        gate = new LoginGate(broker, loop);
        countLimit = new ConnectionCountLimit(limits.maxConnections());
        memory = new SocketMemory(budget, broker.maxBodyBytes(), open, loop);
    }

    BrokerRuntime broker() {
        return broker;
    }

    long handshakeMillis() {
        return handshakeMillis;
    }

    public boolean admitsAnother() {
        return countLimit.admitsAnother(open.size());
    }

    void add(ConnectionHandler handler) {
        open.add(handler);
        pendingLogins.add(handler);
    }

    void remove(ConnectionHandler handler) {
        open.remove(handler);
        pendingLogins.remove(handler);
        throttled.remove(handler.inbound);
    }

    public boolean isEmpty() {
        return open.isEmpty();
    }

    /** Returns the handler that counts a connection's input, and bounds it until the login. */
    public ChannelHandler newInputMeter(ConnectionHandler handler, boolean tls) {
        return new InputMeter(handler, pendingLogins, tls);
    }

    public void stopReading() {
        List.copyOf(open).forEach(handler -> handler.inbound.stopReading());
    }

    /** Has every connection send its protocol's last frame, and close. */
    public void evictAll(String reason) {
        List.copyOf(open).forEach(handler -> handler.evict(reason));
    }

    public void abortAll(String reason) {
        List.copyOf(open).forEach(handler -> handler.abort(reason));
    }

    void hold(Outbound outbound) {
        held.add(outbound);
    }

    public void flush() {
        for (int count = held.size(); count > 0; count--) {
            Outbound outbound = held.remove();
            if (!outbound.release()) {
                held.add(outbound);
            }
        }
        broker.flush();
    }

    boolean admitsPublishers() {
        return broker.hasRoom() && broker.shortage() == null;
    }

    void throttle(Inbound publisher) {
        throttled.add(publisher);
        publisher.report(broker.shortage());
    }

    public boolean hasThrottled() {
        return !throttled.isEmpty();
    }

    /** Tells throttled publishers when a shortage starts or ends, and reads from them again once there is room. */
    public void reviewThrottled() {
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
