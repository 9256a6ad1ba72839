package io.turnout.engine.internal.dispatch;

import io.turnout.engine.spi.EventView;
import java.util.ArrayDeque;
import org.agrona.BitUtil;

/** Reuses a mailbox's letters and their storage. For the feeder's thread. */
final class LetterPool {
    private static final int LEAST_STORAGE = 128;
    private static final int ORDINARY_STORAGE = 1024;

    private final ArrayDeque<Letter> spare = new ArrayDeque<>();
    private final long keptBytes;
    private long storageBytes;

    /** Creates a pool that gives up large storage while it holds more than this. */
    LetterPool(long keptBytes) {
        this.keptBytes = keptBytes;
    }

    Letter copyOf(EventView event) {
        Letter letter = spare.isEmpty() ? new Letter() : spare.pop();
        if (letter.storage.length < Math.max(1, event.size())) {
            int size = Math.max(LEAST_STORAGE, event.size());
            setStorage(letter, new byte[BitUtil.align(size, Integer.highestOneBit(size) / 4)]);
        }
        letter.event.copyFrom(event, letter.storage, 0);
        return letter;
    }

    void giveBack(Letter letter) {
        if (storageBytes > keptBytes && letter.storage.length > ORDINARY_STORAGE) {
            storageBytes -= letter.storage.length;
        } else {
            spare.push(letter);
        }
    }

    private void setStorage(Letter letter, byte[] storage) {
        storageBytes += storage.length - letter.storage.length;
        letter.storage = storage;
    }
}
