package io.turnout.broker.internal.model;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.turnout.broker.PermissionExpression;
import io.turnout.engine.Slice;
import io.turnout.engine.spi.bytes.Slices;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/** Searches names and keys for one user's expression. A key or an ASCII name makes no garbage. */
final class PermissionMatcher {
    private final ByteChars chars = new ByteChars();

    /** Null for the usual expression, which allows everything. */
    private final @Nullable Matcher matcher;

    PermissionMatcher(PermissionExpression expression, String user, String virtualHost) {
        matcher = expression.pattern().equals(".*")
                ? null
                : expression.overBytes(user, virtualHost).matcher("");
    }

    boolean allows(Slice key) {
        if (matcher == null) {
            return true;
        }
        Slices.point(chars.bytes, key);
        return matcher.reset(chars).find();
    }

    boolean allows(String name) {
        return matcher == null || (isAscii(name) ? matcher.reset(name).find() : allows(Slice.of(name)));
    }

    private static boolean isAscii(String name) {
        for (int i = 0; i < name.length(); i++) {
            if (name.charAt(i) >= 0x80) {
                return false;
            }
        }
        return true;
    }

    /** Shows each byte as a character. */
    private static final class ByteChars implements CharSequence {
        final Slice bytes = new Slice();

        @Override
        public int length() {
            return bytes.length();
        }

        @Override
        public char charAt(int index) {
            return (char) Byte.toUnsignedInt(bytes.getByte(index));
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return toString().substring(start, end);
        }

        @Override
        public String toString() {
            return new String(bytes.toArray(), ISO_8859_1);
        }
    }
}
