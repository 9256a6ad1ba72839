package io.turnout.broker.internal.loop;

import static io.turnout.broker.spi.ReplyCode.PRECONDITION_FAILED;

import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.MemoryBudget;

/** Counts one kind of thing that clients make, against a limit on their number and the heap that is left for them. */
public final class Quota {
    private final String things;
    private final int most;
    private final MemoryBudget.Account memory;
    private int count;

    Quota(String things, int most, MemoryBudget.Account memory) {
        this.things = things;
        this.most = most;
        this.memory = memory;
    }

    public boolean hasRoomFor(int heapBytes) {
        return count < most && memory.hasRoomFor(heapBytes);
    }

    public void checkRoomFor(int heapBytes) {
        if (count >= most) {
            throw new BrokerException(
                    PRECONDITION_FAILED, "the server's limit of " + most + " " + things + " is reached");
        }
        if (!memory.hasRoomFor(heapBytes)) {
            throw new BrokerException(
                    PRECONDITION_FAILED,
                    "the server has no memory for more " + things + ": its limit of " + (memory.limitBytes() >> 20)
                            + " MiB for queues, exchanges, bindings, consumers and channels is reached, and follows from its heap");
        }
    }

    /** Counts one more without a check, since what the journal holds must open whatever the limits. */
    public void add(int heapBytes) {
        count++;
        memory.add(heapBytes);
    }

    public void remove(int heapBytes) {
        count--;
        memory.add(-heapBytes);
    }
}
