package io.turnout.transport.stomp.internal.selector;

import io.turnout.engine.Slice;
import org.jspecify.annotations.Nullable;

/**
 * The selector library compares {@code String}s, and headers mostly repeat a few short values. This keeps the last ones
 * seen, so that they are no garbage. Threads may share it: a race only loses an entry.
 */
final class StringCache {
    private static final int LONGEST_BYTES = 128;

    private final @Nullable String[] texts = new String[1024];

    /** Returns the text of these bytes if it is kept. */
    @Nullable
    String find(Slice bytes) {
        String text = bytes.length() > LONGEST_BYTES ? null : texts[slot(bytes)];
        return text != null && bytes.contentEquals(text) ? text : null;
    }

    String keep(Slice bytes, String text) {
        if (bytes.length() <= LONGEST_BYTES) {
            texts[slot(bytes)] = text;
        }
        return text;
    }

    private int slot(Slice bytes) {
        int hash = 0;
        for (int at = 0; at < bytes.length(); at++) {
            hash = 31 * hash + bytes.getByte(at);
        }
        return (hash ^ hash >>> 16) & (texts.length - 1);
    }
}
