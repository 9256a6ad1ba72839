package io.turnout.codec.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import java.util.Arrays;

/**
 * Reads a frame's command and headers. It moves them from the input into the frame's own array, where they are searched
 * a word at a time and unescaped in place, and it resumes at the byte where the input last ran out.
 */
final class HeadParser {
    /** One copy of this size is cheaper than finding the head's end first, and most heads fit. */
    private static final int FIRST_COPY = 192;

    /** The longest command is UNSUBSCRIBE; a CR may follow. */
    private static final int MAX_COMMAND_LINE = 12;

    private static final int NONE = Integer.MAX_VALUE;

    private final StompFrame frame;
    private final StompLimits limits;
    private StompVersion version = StompVersion.V1_2;

    private int filled;
    private int scanned;
    private int lineStart;
    private int lines;
    private int firstBackslash = NONE;
    private boolean stripsCarriageReturns;

    HeadParser(StompFrame frame, StompLimits limits) {
        this.frame = frame;
        this.limits = limits;
        frame.head = new byte[FIRST_COPY + Vocabulary.SPAN];
    }

    void version(StompVersion version) {
        this.version = version;
    }

    /** Consumes input up to the end of the head and returns true, or consumes all of it and returns false. */
    boolean parse(ByteBuf in) {
        int origin = in.readerIndex() - filled; // where head[0] would be in the input
        int end = in.writerIndex();
        while (origin + filled < end) {
            copyMore(in, origin + filled, end);
            if (scanned == 0) {
                frame.clear();
                int padding = paddingLength();
                if (padding > 0) {
                    origin += padding;
                    filled = 0;
                    continue;
                }
            }
            if (scanLines()) {
                in.readerIndex(origin + scanned);
                filled = scanned = lineStart = lines = 0;
                return true;
            }
            if (lines == 0 && filled > MAX_COMMAND_LINE) {
                throw unknownCommand(filled);
            }
            if (filled == limits.maxHeadBytes()) {
                throw new StompException("the frame's headers are over the limit of " + filled + " bytes");
            }
        }
        in.readerIndex(end);
        return false;
    }

    private void copyMore(ByteBuf in, int from, int end) {
        int count = Math.min(Math.min(end - from, Math.max(FIRST_COPY, filled)), limits.maxHeadBytes() - filled);
        if (filled + count + Vocabulary.SPAN > frame.head.length) {
            frame.head = Arrays.copyOf(frame.head, 2 * (filled + count) + Vocabulary.SPAN);
        }
        in.getBytes(from, frame.head, filled, count);
        filled += count;
    }

    /** Counts the heart-beats before a command, and the spare terminators that some clients send. */
    private int paddingLength() {
        byte[] head = frame.head;
        int at = 0;
        while (at < filled && (head[at] == '\n' || head[at] == '\r' || head[at] == 0)) {
            at++;
        }
        return at;
    }

    private boolean scanLines() {
        byte[] head = frame.head;
        int end = filled;
        int at = scanned;
        while (at < end) {
            long marks = Words.markSpecial(Words.get(head, at));
            if (marks == 0) {
                at += Long.BYTES;
                continue;
            }
            at += Words.firstMarked(marks);
            if (at >= end) {
                break;
            }
            byte special = head[at++];
            if (special == '\n') {
                if (endLine(head, at - 1)) {
                    scanned = at;
                    return true;
                }
                lineStart = at;
            } else if (special == '\\') {
                firstBackslash = Math.min(firstBackslash, at - 1);
            } else if (special == 0) {
                throw new StompException("the frame ended before the blank line that follows its headers");
            }
        }
        scanned = end;
        return false;
    }

    /** Returns whether this was the blank line. */
    private boolean endLine(byte[] head, int lineFeed) {
        int start = lineStart;
        if (lineFeed == start) {
            return true;
        }
        boolean crlf = head[lineFeed - 1] == '\r';
        if (lines == 0) {
            readCommand(head, crlf ? lineFeed - 1 : lineFeed);
            // Before 1.2 a CR is part of the value, unless the sender plainly ends its lines with one.
            stripsCarriageReturns = crlf || version == StompVersion.V1_2;
        } else if (crlf && lineFeed == start + 1) {
            return true;
        } else if (lines > limits.maxHeaders()) {
            throw new StompException("the frame has more than the limit of " + limits.maxHeaders() + " headers");
        } else {
            readHeader(head, start, crlf && stripsCarriageReturns ? lineFeed - 1 : lineFeed);
        }
        lines++;
        return false;
    }

    private void readCommand(byte[] head, int end) {
        int code = StompCommand.VOCABULARY.find(head, 0, end);
        if (code == Vocabulary.UNKNOWN) {
            throw unknownCommand(end);
        }
        frame.command(code);
    }

    private void readHeader(byte[] head, int start, int end) {
        int colon = start;
        long marks;
        while ((marks = Words.markEqual(Words.get(head, colon), ':')) == 0 && colon < end) {
            colon += Long.BYTES;
        }
        colon += Words.firstMarked(marks);
        if (colon >= end || colon == start) {
            // The line is not quoted, since it may hold a password.
            throw new StompException("header " + lines + " has no " + (colon == start ? "name" : "colon"));
        }
        int nameEnd = colon;
        int valueStart = colon + 1;
        int valueEnd = end;
        if (firstBackslash != NONE) {
            if (firstBackslash < colon) {
                nameEnd = Escapes.decode(head, firstBackslash, colon, frame.command(), version);
            }
            valueEnd = Escapes.decode(head, Math.max(valueStart, firstBackslash), end, frame.command(), version);
            firstBackslash = NONE;
        }
        int code = StompHeader.VOCABULARY.find(head, start, nameEnd - start);
        if (version == StompVersion.V1_0 && code != Vocabulary.UNKNOWN) {
            // The examples of 1.0 put a space after the colon, and clients copied them.
            while (valueStart < valueEnd && head[valueStart] == ' ') {
                valueStart++;
            }
        }
        frame.addHeader(code, start, nameEnd, valueStart, valueEnd);
    }

    private StompException unknownCommand(int end) {
        String start = new String(frame.head, 0, Math.min(end, MAX_COMMAND_LINE), UTF_8);
        return new StompException("unknown command '" + start.replaceAll("\\P{Print}", "?") + "'");
    }
}
