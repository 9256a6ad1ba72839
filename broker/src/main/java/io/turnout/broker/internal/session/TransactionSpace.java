package io.turnout.broker.internal.session;

import static io.turnout.broker.spi.ReplyCode.PRECONDITION_FAILED;

import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.MemoryBudget;
import java.util.ArrayDeque;
import org.agrona.collections.LongArrayList;

/** Lends arrays to open transactions, as far as their account has room, and keeps those that come back for the next. */
final class TransactionSpace {
    /** What a transaction may hold while the account is over, up to twice its limit, so that a large one stops no small ones. */
    private static final int SMALL_BYTES = 16 * 1024;

    private static final int LARGEST_SPARE_BYTES = 1 << 20;
    private static final int LARGEST_BYTES = 1 << 30;
    private static final byte[] NO_BYTES = {};

    private final ArrayDeque<byte[]> smallSpares = new ArrayDeque<>();
    private final ArrayDeque<byte[]> largeSpares = new ArrayDeque<>();
    private final ArrayDeque<LongArrayList> spareLists = new ArrayDeque<>();
    private final MemoryBudget.Account memory;
    private final MemoryBudget.Account spares;

    TransactionSpace(MemoryBudget budget) {
        memory = budget.transactions;
        spares = budget.spares;
    }

    /** Returns an array with the same first bytes, and room for more behind them. */
    byte[] makeRoom(byte[] array, int length, int moreBytes) {
        long needed = (long) length + moreBytes;
        if (needed <= array.length) {
            return array;
        }
        long limitBytes = Math.min(LARGEST_BYTES, memory.limitBytes());
        long others = memory.usedBytes() - array.length;
        long most = needed <= SMALL_BYTES ? Math.min(SMALL_BYTES, 2 * limitBytes - others) : limitBytes - others;
        // Blocking the publisher would keep it from ever sending its commit, so this limit refuses instead.
        if (needed > most) {
            throw new BrokerException(
                    PRECONDITION_FAILED, "open transactions hold more than the limit of " + limitBytes + " bytes");
        }
        byte[] larger = sparesOf(needed).pollLast();
        spares.add(larger == null ? 0 : -larger.length);
        if (larger == null || larger.length < needed || larger.length > most) {
            larger = new byte[(int) Math.min(most, needed + needed / 2)];
        }
        System.arraycopy(array, 0, larger, 0, length);
        memory.add(larger.length);
        free(array);
        return larger;
    }

    /** Takes back what a transaction has held, and returns the empty array that it starts with again. */
    byte[] free(byte[] array) {
        memory.add(-array.length);
        if (array.length > 0 && array.length <= LARGEST_SPARE_BYTES && spares.hasRoomFor(array.length)) {
            spares.add(array.length);
            sparesOf(array.length).addLast(array);
        }
        return NO_BYTES;
    }

    /** Lends a list for settlements, whose deliveries are counted for it while it is out. */
    LongArrayList takeList() {
        LongArrayList spare = spareLists.pollLast();
        spares.add(spare == null ? 0 : -bytesOf(spare));
        return spare == null ? new LongArrayList() : spare;
    }

    void free(LongArrayList list) {
        if (spares.hasRoomFor(bytesOf(list))) {
            spares.add(bytesOf(list));
            list.clear();
            spareLists.addLast(list);
        }
    }

    private static long bytesOf(LongArrayList list) {
        return (long) Long.BYTES * list.capacity();
    }

    private ArrayDeque<byte[]> sparesOf(long bytes) {
        return bytes <= SMALL_BYTES ? smallSpares : largeSpares;
    }
}
