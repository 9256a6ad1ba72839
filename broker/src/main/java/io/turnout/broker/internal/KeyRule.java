package io.turnout.broker.internal;

import io.turnout.engine.Slice;
import java.nio.CharBuffer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Searches keys for a topic permission's expression. An ASCII key makes no garbage. */
final class KeyRule {
    private final Matcher matcher;
    private final CharBuffer text = CharBuffer.allocate(Names.MAX_NAME_BYTES);

    KeyRule(Pattern expression) {
        matcher = expression.matcher("");
    }

    boolean allows(Slice key) {
        return matcher.reset(textOf(key)).find();
    }

    private CharSequence textOf(Slice key) {
        if (key.length() > text.capacity()) {
            return key.toString();
        }
        text.clear();
        for (int i = 0; i < key.length(); i++) {
            byte next = key.getByte(i);
            if (next < 0) {
                return key.toString();
            }
            text.put((char) next);
        }
        return text.flip();
    }
}
