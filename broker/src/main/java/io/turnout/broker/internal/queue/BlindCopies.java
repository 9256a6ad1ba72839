package io.turnout.broker.internal.queue;

import static io.turnout.broker.internal.store.Message.BCC;

import io.turnout.engine.Slice;
import io.turnout.engine.properties.EventProperties;
import io.turnout.engine.properties.Field;
import io.turnout.engine.properties.PropertiesBuilder;
import java.util.Arrays;
import java.util.Objects;

/**
 * Carries {@code BCC} headers past the ring, where subscribers and replays would see them, to the queues that need them for
 * dead letters. The broker's events come back in the order in which it sent them, and so do these.
 */
public final class BlindCopies {
    private final PropertiesBuilder staged = new PropertiesBuilder();
    private final EventProperties taken = new EventProperties();
    private final Slice view = new Slice();
    /** Each header as encoded properties, after their length. */
    private byte[] bytes = {};

    private int start;
    private int end;

    /** Copies the header of an event that may yet be abandoned. */
    public void stage(Field keys) {
        staged.clear().header(BCC, keys);
    }

    void commit() {
        Slice encoded = staged.encoded();
        int size = Integer.BYTES + encoded.length();
        makeRoom(size);
        view.wrap(bytes, end, size).putInt(0, encoded.length());
        encoded.copyTo(bytes, end + Integer.BYTES);
        end += size;
    }

    /** Returns the oldest header, valid until the next call to this object. */
    Field take() {
        int length = view.wrap(bytes, start, Integer.BYTES).getInt(0);
        view.wrap(bytes, start + Integer.BYTES, length);
        start += Integer.BYTES + length;
        return Objects.requireNonNull(taken.wrap(view).headers().get(BCC));
    }

    private void makeRoom(int size) {
        if (end + size > bytes.length) {
            int used = end - start;
            System.arraycopy(bytes, start, bytes, 0, used);
            if (2 * (used + size) > bytes.length) {
                bytes = Arrays.copyOf(bytes, 2 * (used + size));
            }
            start = 0;
            end = used;
        }
    }
}
