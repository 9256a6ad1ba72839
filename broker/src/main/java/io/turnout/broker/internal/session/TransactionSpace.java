package io.turnout.broker.internal.session;

import static io.turnout.broker.spi.ReplyCode.PRECONDITION_FAILED;

import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.MemoryBudget;
import java.util.ArrayDeque;
import java.util.Arrays;

/** The heap that all transactions share: a limit on what open ones hold, and a few large arrays that they take turns at. */
final class TransactionSpace {
    /** What each transaction may hold whatever the others do, and keeps when it ends. */
    private static final int OWN_BYTES = 16 * 1024;

    private static final int LARGEST_SPARE_BYTES = 1 << 20;
    private static final int MOST_SPARES = 16;
    private static final int LARGEST_BYTES = 1 << 30;
    private static final byte[] NO_BYTES = {};

    private final ArrayDeque<byte[]> spares = new ArrayDeque<>();
    private final MemoryBudget.Account memory;

    TransactionSpace(MemoryBudget.Account memory) {
        this.memory = memory;
    }

    /** Returns an array with the same first bytes, and room for more behind them. */
    byte[] makeRoom(byte[] array, int length, int moreBytes) {
        long needed = (long) length + moreBytes;
        long limitBytes = Math.min(LARGEST_BYTES, memory.limitBytes());
        // Blocking the publisher would keep it from ever sending its commit, so this limit refuses instead.
        if (needed > OWN_BYTES && memory.usedBytes() + moreBytes > limitBytes) {
            throw new BrokerException(
                    PRECONDITION_FAILED, "open transactions hold more than the limit of " + limitBytes + " bytes");
        }
        if (needed <= array.length) {
            return array;
        }
        byte[] spare = needed > OWN_BYTES ? spares.pollLast() : null;
        if (spare != null && needed <= spare.length) {
            System.arraycopy(array, 0, spare, 0, length);
            return spare;
        }
        return Arrays.copyOf(array, (int) Math.min(needed > OWN_BYTES ? limitBytes : OWN_BYTES, needed + needed / 2));
    }

    void use(int bytes) {
        memory.add(bytes);
    }

    /** Takes back what a transaction has held, and returns the array that it keeps. */
    byte[] free(byte[] array, int length) {
        memory.add(-length);
        if (array.length <= OWN_BYTES) {
            return array;
        }
        if (array.length <= LARGEST_SPARE_BYTES && spares.size() < MOST_SPARES) {
            spares.addLast(array);
        }
        return NO_BYTES;
    }
}
