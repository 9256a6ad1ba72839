package io.turnout.transport.common.connection;

import io.turnout.broker.spi.MemoryBudget;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Bounds the sockets that have not logged in: their number, and their memory together. Over a limit the oldest is dropped, so
 * idle sockets cannot keep out a client that logs in promptly. The loop owns it.
 */
public final class PendingLogins {
    /** What one may send: a WebSocket's request and a login of 8 KiB each. */
    public static final int MOST_BYTES = 16 * 1024;

    /** An upper bound on the memory that each connection holds, oldest first. */
    private final Map<ConnectionHandler, Long> held = new LinkedHashMap<>();

    private final int most;
    private final MemoryBudget.Account memory;

    PendingLogins(int most, MemoryBudget.Account memory) {
        this.most = most;
        this.memory = memory;
    }

    void add(ConnectionHandler handler) {
        if (held.size() >= most) {
            dropOldest("over " + most + " connections have yet to log in");
        }
        held.put(handler, 0L);
        count(handler, handler.socketBytes());
    }

    void count(ConnectionHandler handler, long bytes) {
        Long before = held.replace(handler, bytes);
        memory.add(before == null ? 0 : bytes - before);
        while (!memory.hasRoomFor(0)) {
            dropOldest("the connections that have yet to log in hold over " + memory.limitBytes() + " bytes");
        }
    }

    void remove(ConnectionHandler handler) {
        Long bytes = held.remove(handler);
        memory.add(bytes == null ? 0 : -bytes);
    }

    private void dropOldest(String reason) {
        ConnectionHandler oldest = held.keySet().iterator().next();
        remove(oldest);
        oldest.abort(reason);
    }
}
