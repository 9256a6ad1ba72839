package io.turnout.broker.internal.store;

import io.turnout.broker.spi.Memo;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.EventProperties;
import io.turnout.engine.properties.Field;
import io.turnout.engine.spi.EventView;

/** The event now being read from the ring, with what every queue that it goes to wants to know about it. */
public final class Arrival {
    /** Stands for no time to live, and for no deadline. */
    public static final long FOR_EVER = Long.MAX_VALUE;

    /** Ten years, as in RabbitMQ. */
    public static final long LONGEST_TTL_MILLIS = 315_360_000_000L;

    static final long NO_COPY = 0;

    public final Message message = new Message();

    /** Whether a queue has stored this message to outlast a restart. */
    public boolean storedDurably;

    /** Whether a durable queue must keep this message even if it is not marked persistent. */
    public boolean isKeptRegardless;

    /** Whether the journal will be able to give this message back. */
    boolean recorded;

    /** The one copy off the heap that all queues share, once one has needed it. */
    int firstBlock = Blocks.NONE;

    /** Whether the message has {@code BCC} keys that its event lacks. */
    boolean hasKeysApartFromEvent;

    /** Where the journal has the message together with those keys, once a queue has needed that. */
    long copy = NO_COPY;

    private final Memo memo = new Memo();
    private final EventProperties properties = new EventProperties();
    private boolean propertiesInUse;

    /** Returns the milliseconds that an expiration property stands for, or a negative number if it is not valid. */
    public static long parseExpiration(Slice text) {
        int start = text.length() > 1 && text.getByte(0) == '+' ? 1 : 0;
        long millis = text.length() == 0 ? -1 : 0;
        for (int i = start; i < text.length(); i++) {
            int digit = text.getByte(i) - '0';
            millis = millis * 10 + digit;
            if (digit < 0 || digit > 9 || millis > LONGEST_TTL_MILLIS) {
                return -1;
            }
        }
        return millis;
    }

    public void wrap(EventView event, boolean isRecorded, boolean fansOut) {
        message.wrap(event).memo = fansOut ? memo.clear() : null;
        recorded = isRecorded;
        storedDurably = false;
        isKeptRegardless = false;
        hasKeysApartFromEvent = false;
        copy = NO_COPY;
        propertiesInUse = false;
    }

    /** A message that goes straight to a consumer needs none of this, so the view is pointed on demand. */
    public EventProperties properties() {
        if (!propertiesInUse) {
            propertiesInUse = true;
            properties.wrap(message.properties);
        }
        return properties;
    }

    /** Gives the message back the {@code BCC} header that was kept out of its event. */
    public void addBlindCopies(Field keys) {
        message.addBlindCopies(keys);
        hasKeysApartFromEvent = true;
    }

    /** Returns the message's own time to live. One that is not valid can come only from in process, and is ignored. */
    public long ttlMillis() {
        Slice expiration = properties().expiration();
        long millis = expiration == null ? -1 : parseExpiration(expiration);
        return millis < 0 ? FOR_EVER : millis;
    }
}
