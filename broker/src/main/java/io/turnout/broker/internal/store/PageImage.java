package io.turnout.broker.internal.store;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.LongBuffer;

/**
 * A page as {@link PageFile} holds it. The main part has the masks and the locations. The extras, which many queues do
 * without, are the deadlines, the bodies' sizes and the states. All of such a page's live entries are ready.
 */
final class PageImage {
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

    final byte[] main = new byte[MAIN_BYTES];
    final byte[] extras = new byte[EXTRA_BYTES];
    private final LongBuffer words = view(main).asLongBuffer();
    private final LongBuffer deadlines = view(extras).asLongBuffer();
    private final IntBuffer counts = view(extras).asIntBuffer();

    boolean hasExtras() {
        return (words.get(EXPIRING) | words.get(COUNTED)) != 0;
    }

    void encode(Page page) {
        long counted = 0;
        for (int slot = 0; slot < Page.SLOTS && (page.bodyBytes != null || page.states != null); slot++) {
            counts.put(BODY_BYTES + slot, page.bodyBytes(slot)).put(STATES + slot, page.state(slot));
            counted |= page.bodyBytes(slot) != 0 || page.state(slot) != EntryState.FRESH ? Page.bitOf(slot) : 0;
        }
        if (page.deadlines != null) {
            deadlines.put(0, page.deadlines);
        }
        words.put(LIVE, page.live)
                .put(REDELIVERED, page.redelivered)
                .put(DURABLE, page.durable)
                .put(EXPIRING, page.expiring)
                .put(COUNTED, counted)
                .put(LOCATIONS, page.locations);
    }

    void decode(Page page, Pages pages) {
        page.live = words.get(LIVE);
        page.ready = page.live;
        page.redelivered = words.get(REDELIVERED);
        page.durable = words.get(DURABLE);
        words.get(LOCATIONS, page.locations);
        for (long rest = words.get(EXPIRING); rest != 0; rest &= rest - 1) {
            int slot = Long.numberOfTrailingZeros(rest);
            pages.setDeadline(page, slot, deadlines.get(slot));
        }
        for (long rest = words.get(COUNTED); rest != 0; rest &= rest - 1) {
            int slot = Long.numberOfTrailingZeros(rest);
            if (counts.get(BODY_BYTES + slot) != 0) {
                pages.setBodyBytes(page, slot, counts.get(BODY_BYTES + slot));
            }
            if (counts.get(STATES + slot) != EntryState.FRESH) {
                pages.setState(page, slot, counts.get(STATES + slot));
            }
        }
    }

    private static ByteBuffer view(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    }
}
