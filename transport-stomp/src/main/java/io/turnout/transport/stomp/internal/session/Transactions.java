package io.turnout.transport.stomp.internal.session;

import io.turnout.broker.spi.Session;
import io.turnout.broker.spi.Transaction;
import io.turnout.codec.stomp.StompException;
import io.turnout.engine.Slice;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A connection's open transactions, by name. Ended ones are reused, so that they make no garbage. */
final class Transactions {
    private static final int MAX_OPEN = 256;

    /** An empty transaction, with its views. */
    private static final int BYTES_EACH = 600;

    private final Session session;

    /** The open ones come first. */
    private final List<Named> all = new ArrayList<>();

    private int open;
    private long nameBytes;

    private record Named(Slice name, Transaction transaction) {}

    Transactions(Session session) {
        this.session = session;
    }

    void begin(Slice name) {
        if (search(name) >= 0) {
            throw new StompException("the transaction '" + name + "' has already begun");
        }
        if (open == MAX_OPEN) {
            throw new StompException("this connection has the limit of " + MAX_OPEN + " open transactions");
        }
        if (open == all.size()) {
            all.add(new Named(new Slice(), session.newTransaction()));
        }
        Slice kept = all.get(open++).name();
        byte[] bytes = kept.array().length >= name.length() ? kept.array() : new byte[2 * name.length()];
        nameBytes += bytes.length - kept.array().length;
        name.copyTo(bytes, 0);
        kept.wrap(bytes, 0, name.length());
    }

    long heapBytes() {
        return (long) BYTES_EACH * all.size() + nameBytes;
    }

    Transaction find(Slice name) {
        return all.get(indexOf(name)).transaction();
    }

    /** Frees the name, and returns the transaction for the caller to commit or roll back. */
    Transaction end(Slice name) {
        Collections.swap(all, indexOf(name), open - 1);
        return all.get(--open).transaction();
    }

    private int indexOf(Slice name) {
        int index = search(name);
        if (index < 0) {
            throw new StompException("there is no transaction '" + name + "'");
        }
        return index;
    }

    private int search(Slice name) {
        int index = open - 1;
        while (index >= 0 && !all.get(index).name().contentEquals(name)) {
            index--;
        }
        return index;
    }
}
