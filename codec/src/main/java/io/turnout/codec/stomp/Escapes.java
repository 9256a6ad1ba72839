package io.turnout.codec.stomp;

/** Each version's escapes in header names and values. */
final class Escapes {
    /** The most bytes that {@link #encode} writes for one. */
    static final int MAX_GROWTH = 3;

    private Escapes() {}

    /** Unescapes a range in place, and returns its new end. */
    static int decode(byte[] bytes, int from, int to, StompCommand command, StompVersion version) {
        if (version == StompVersion.V1_0 || command.isHandshake()) {
            return to;
        }
        int end = from;
        for (int at = from; at < to; at++) {
            byte next = bytes[at];
            if (next == '\\') {
                int meaning = at + 1 < to ? meaningOf(bytes[at + 1], version) : -1;
                if (meaning >= 0) {
                    next = (byte) meaning;
                    at++;
                } else if (command != StompCommand.STOMP) { // clients differ on whether that frame has escapes
                    throw new StompException("a header has a backslash that starts no escape of STOMP " + version);
                }
            }
            bytes[end++] = next;
        }
        return end;
    }

    /**
     * Writes a name or value so that it cannot end its header or frame, and returns where it ends. That needs more than
     * the versions define: without escapes a line feed, and a colon in a name, are escaped all the same; and NUL, for
     * which there is no escape, becomes U+FFFD. The target needs a word to spare.
     */
    static int encode(byte[] source, int from, int to, byte[] target, int offset, StompVersion version, boolean name) {
        int length = to - from;
        if (length >= Long.BYTES) {
            long marks = copyWord(source, to - Long.BYTES, target, offset + length - Long.BYTES);
            for (int done = 0; done < length - Long.BYTES; done += Long.BYTES) {
                marks |= copyWord(source, from + done, target, offset + done);
            }
            if (marks == 0) {
                return offset + length;
            }
        } else if (from + Long.BYTES <= source.length
                && Words.firstMarked(copyWord(source, from, target, offset)) >= length) {
            return offset + length;
        }
        return encodeEach(source, from, to, target, offset, version, name);
    }

    private static int encodeEach(
            byte[] source, int from, int to, byte[] target, int offset, StompVersion version, boolean name) {
        int end = offset;
        for (int at = from; at < to; at++) {
            byte next = source[at];
            char escape = escapeOf(next, version, name);
            if (escape != 0) {
                target[end++] = '\\';
                target[end++] = (byte) escape;
            } else if (next == 0) {
                target[end++] = (byte) 0xEF;
                target[end++] = (byte) 0xBF;
                target[end++] = (byte) 0xBD;
            } else {
                target[end++] = next;
            }
        }
        return end;
    }

    /** Copies a word, and marks its bytes that may need an escape. */
    private static long copyWord(byte[] source, int from, byte[] target, int to) {
        long word = Words.get(source, from);
        Words.put(target, to, word);
        return Words.markSpecial(word) | Words.markEqual(word, ':');
    }

    private static char escapeOf(byte plain, StompVersion version, boolean name) {
        return switch (plain) {
            case '\n' -> 'n';
            case '\r' -> version == StompVersion.V1_2 ? 'r' : 0;
            case ':' -> name || version != StompVersion.V1_0 ? 'c' : 0;
            case '\\' -> version != StompVersion.V1_0 ? '\\' : 0;
            default -> 0;
        };
    }

    private static int meaningOf(byte escape, StompVersion version) {
        return switch (escape) {
            case 'n' -> '\n';
            case 'r' -> version == StompVersion.V1_2 ? '\r' : -1;
            case 'c' -> ':';
            case '\\' -> '\\';
            default -> -1;
        };
    }
}
