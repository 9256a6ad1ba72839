package io.turnout.broker.internal.store;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.LongBuffer;

/**
 * Pages as the scratch file holds them. A page's main part has the masks and the locations. Its extras, which many queues do
 * without, are the deadlines, the bodies' sizes and the states. All of such a page's live entries are ready.
 */
final class PageImages {
    // Indexes of longs in the main part.
    private static final int LIVE = 0;
    private static final int REDELIVERED = 1;
    private static final int DURABLE = 2;
    private static final int EXPIRING = 3;
    private static final int COUNTED = 4;
    private static final int LOCATIONS = 5;

    // Indexes of ints in the extras, which start with the deadlines.
    private static final int BODY_BYTES = 2 * Page.SLOTS;
    private static final int STATES = 3 * Page.SLOTS;

    static final int MAIN_BYTES = (LOCATIONS + Page.SLOTS) * Long.BYTES;
    static final int EXTRA_BYTES = (STATES + Page.SLOTS) * Integer.BYTES;

    private final int capacity;
    private final byte[] main;
    private final LongBuffer words;
    private byte[] extras = {};
    private LongBuffer deadlines = view(extras).asLongBuffer();
    private IntBuffer counts = view(extras).asIntBuffer();

    PageImages(int capacity) {
        this.capacity = capacity;
        main = new byte[capacity * MAIN_BYTES];
        words = view(main).asLongBuffer();
    }

    byte[] main() {
        return main;
    }

    byte[] extras() {
        makeRoomForExtras();
        return extras;
    }

    boolean hasExtras(int image) {
        int at = image * MAIN_BYTES / Long.BYTES;
        return (words.get(at + EXPIRING) | words.get(at + COUNTED)) != 0;
    }

    void encode(int image, Page page) {
        long counted = 0;
        if (page.bodyBytes != null || page.states != null) {
            makeRoomForExtras();
            int at = image * EXTRA_BYTES / Integer.BYTES;
            for (int slot = 0; slot < Page.SLOTS; slot++) {
                counts.put(at + BODY_BYTES + slot, page.bodyBytes(slot)).put(at + STATES + slot, page.state(slot));
                counted |= page.bodyBytes(slot) != 0 || page.state(slot) != EntryState.FRESH ? Page.bitOf(slot) : 0;
            }
        }
        if (page.deadlines != null) {
            makeRoomForExtras();
            deadlines.put(image * EXTRA_BYTES / Long.BYTES, page.deadlines);
        }
        int at = image * MAIN_BYTES / Long.BYTES;
        words.put(at + LIVE, page.live)
                .put(at + REDELIVERED, page.redelivered)
                .put(at + DURABLE, page.durable)
                .put(at + EXPIRING, page.expiring)
                .put(at + COUNTED, counted)
                .put(at + LOCATIONS, page.locations);
    }

    void decode(int image, Page page, Pages pages) {
        int at = image * MAIN_BYTES / Long.BYTES;
        page.live = words.get(at + LIVE);
        page.ready = page.live;
        page.redelivered = words.get(at + REDELIVERED);
        page.durable = words.get(at + DURABLE);
        words.get(at + LOCATIONS, page.locations);
        for (long rest = words.get(at + EXPIRING); rest != 0; rest &= rest - 1) {
            int slot = Long.numberOfTrailingZeros(rest);
            pages.setDeadline(page, slot, deadlines.get(image * EXTRA_BYTES / Long.BYTES + slot));
        }
        for (long rest = words.get(at + COUNTED); rest != 0; rest &= rest - 1) {
            int slot = Long.numberOfTrailingZeros(rest);
            int slotAt = image * EXTRA_BYTES / Integer.BYTES + slot;
            if (counts.get(slotAt + BODY_BYTES) != 0) {
                pages.setBodyBytes(page, slot, counts.get(slotAt + BODY_BYTES));
            }
            if (counts.get(slotAt + STATES) != EntryState.FRESH) {
                pages.setState(page, slot, counts.get(slotAt + STATES));
            }
        }
    }

    private void makeRoomForExtras() {
        if (extras.length == 0) {
            extras = new byte[capacity * EXTRA_BYTES];
            deadlines = view(extras).asLongBuffer();
            counts = view(extras).asIntBuffer();
        }
    }

    private static ByteBuffer view(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    }
}
