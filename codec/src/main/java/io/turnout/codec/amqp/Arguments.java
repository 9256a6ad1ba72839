package io.turnout.codec.amqp;

import io.turnout.engine.Slice;
import io.turnout.engine.properties.Field;
import io.turnout.engine.properties.FieldTable;
import io.turnout.engine.properties.FieldType;
import io.turnout.engine.properties.MalformedPropertiesException;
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
        return decode(shortString(new Slice()));
    }

    /** Copies a field table, whose names must be UTF-8 for the same reason. */
    public Map<String, @Nullable Object> table() {
        try {
            FieldTable table = new FieldTable().wrap(longString(new Slice()));
            Map<String, @Nullable Object> copy = table.toMap(); // first, as it bounds the nesting
            checkNames(table);
            return copy;
        } catch (MalformedPropertiesException e) {
            throw FrameException.malformed("bad field table: " + e.getMessage());
        }
    }

    /** Copies all that is unread. */
    void copyRestTo(byte[] target) {
        System.arraycopy(bytes, position, target, 0, limit - position);
    }

    private static void checkNames(Iterable<Field> fields) {
        for (Field field : fields) {
            decode(field.name());
            if (field.type() == FieldType.TABLE) {
                checkNames(field.asTable());
            } else if (field.type() == FieldType.ARRAY) {
                checkNames(field.asArray());
            }
        }
    }

    private static String decode(Slice text) {
        String decoded = text.toString();
        if (!text.contentEquals(decoded)) {
            throw FrameException.malformed("'" + decoded + "' is not UTF-8");
        }
        return decoded;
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
