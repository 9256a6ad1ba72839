package io.turnout.codec.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.turnout.engine.Slice;
import io.turnout.engine.properties.FieldTable;
import io.turnout.engine.properties.MalformedPropertiesException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads a method's arguments, in order. They are known to fill their frame exactly, so a handler may stop early. It is
 * valid during the call that it is passed to.
 */
public final class Arguments {
    private final byte[] bytes;
    private int position;
    private int limit;

    Arguments(byte[] bytes) {
        this.bytes = bytes;
    }

    Arguments wrap(Method method, int from, int to) {
        position = from;
        limit = to;
        if ((method == Method.BASIC_PUBLISH ? endOfPublish() : endOf(method.layout)) != to) {
            throw FrameException.malformed("the arguments of " + method + " do not fit its frame");
        }
        return this;
    }

    /** Reads one byte, or up to eight bits that follow each other, the first in the lowest place. */
    public int octet() {
        return bytes[advance(1)] & 0xFF;
    }

    public int uint16() {
        return Frames.unsignedShortAt(bytes, advance(Short.BYTES));
    }

    public long uint32() {
        return Integer.toUnsignedLong(Frames.intAt(bytes, advance(Integer.BYTES)));
    }

    public long int64() {
        return Frames.longAt(bytes, advance(Long.BYTES));
    }

    /** Passes over the access ticket that opens many methods, which 0-9-1 no longer uses. */
    public Arguments skipTicket() {
        advance(Short.BYTES);
        return this;
    }

    /** Points the view at a short string, and returns it. */
    public Slice shortString(Slice view) {
        int length = octet();
        return view.wrap(bytes, advance(length), length);
    }

    /** Points the view at a long string, and returns it. */
    public Slice longString(Slice view) {
        int length = (int) uint32();
        return view.wrap(bytes, advance(length), length);
    }

    /** Copies a short string, which must be UTF-8: replacing bad bytes would make different names equal. */
    public String text() {
        Slice text = shortString(new Slice());
        try {
            return UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(bytes, text.offset(), text.length()))
                    .toString();
        } catch (CharacterCodingException e) {
            throw FrameException.malformed("'" + text + "' is not UTF-8");
        }
    }

    /** Copies a field table, whose names must be UTF-8 for the same reason. */
    public Map<String, @Nullable Object> table() {
        try {
            Map<String, @Nullable Object> table =
                    new FieldTable().wrap(longString(new Slice())).toMap();
            checkNames(table);
            return table;
        } catch (MalformedPropertiesException e) {
            throw FrameException.malformed("bad field table: " + e.getMessage());
        }
    }

    /** Copies all that is unread. */
    void copyRestTo(byte[] target) {
        System.arraycopy(bytes, position, target, 0, limit - position);
    }

    private static void checkNames(@Nullable Object value) {
        if (value instanceof List<?> elements) {
            elements.forEach(Arguments::checkNames);
        } else if (value instanceof Map<?, ?> table) {
            table.forEach((name, inner) -> {
                if (String.valueOf(name).contains("\uFFFD")) {
                    throw FrameException.malformed("the field name '" + name + "' is not UTF-8");
                }
                checkNames(inner);
            });
        }
    }

    private int advance(int count) {
        int start = position;
        position = start + count;
        return start;
    }

    /** What {@link #endOf} finds for the commonest method, without its loop. */
    private long endOfPublish() {
        return endOfShortString(endOfShortString((long) position + Short.BYTES)) + 1;
    }

    private long endOfShortString(long at) {
        return at + 1 + (at < limit ? bytes[(int) at] & 0xFF : 0);
    }

    private long endOf(String layout) {
        long at = position;
        for (int index = 0; index < layout.length(); index++) {
            char kind = layout.charAt(index);
            if (kind == Method.SHORT_STRING) {
                at = endOfShortString(at);
            } else if (kind == Method.LONG_STRING) {
                boolean hasLength = at + Integer.BYTES <= limit;
                at += Integer.BYTES + (hasLength ? Integer.toUnsignedLong(Frames.intAt(bytes, (int) at)) : 0);
            } else {
                at += kind - '0';
            }
        }
        return at;
    }
}
