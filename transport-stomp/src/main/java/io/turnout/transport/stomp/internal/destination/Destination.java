package io.turnout.transport.stomp.internal.destination;

import io.turnout.codec.stomp.HeaderWriter;
import io.turnout.codec.stomp.StompException;
import io.turnout.engine.Slice;
import io.turnout.engine.spi.bytes.Slices;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A reusable parser of destinations in either dialect. After {@link #parse}, {@link #next} steps over a list. */
public final class Destination {
    public static final Slice TOPIC_EXCHANGE = Slice.of("amq.topic");

    private static final Slice NAMELESS_EXCHANGE = new Slice();
    private static final int MAX_NAME_BYTES = 255;
    private static final int MAX_LIST = 64;

    // ActiveMQ cuts options off. Taken as a part of the name, they would keep senders and subscribers apart.
    private static final Slice CONSUMER_OPTION = Slice.of("?consumer.");
    private static final Slice PRODUCER_OPTION = Slice.of("?producer.");

    public enum Kind {
        /** A key on {@code amq.topic}. */
        TOPIC,
        /** A queue that is created on first use. */
        QUEUE,
        EXCHANGE,
        /** A queue that must exist. */
        EXISTING_QUEUE,
        /** A queue of this connection's own, under a name that only it knows. */
        TEMPORARY,
        /** Another client's temporary queue, which may be gone. */
        REPLY
    }

    /** One destination, to keep. For all but {@link Kind#EXCHANGE}, the name is what follows the prefix. */
    public record Parsed(Kind kind, String exchange, String name, String text) {}

    private record Prefix(Slice text, Kind kind) {
        static Prefix of(String text, Kind kind) {
            return new Prefix(Slice.of(text), kind);
        }
    }

    private static final Prefix[] PREFIXES = {
        Prefix.of("/topic/", Kind.TOPIC),
        Prefix.of("/queue/", Kind.QUEUE),
        Prefix.of("/exchange/", Kind.EXCHANGE),
        Prefix.of("/amq/queue/", Kind.EXISTING_QUEUE),
        Prefix.of("/temp-queue/", Kind.TEMPORARY),
        Prefix.of("/temp-topic/", Kind.TEMPORARY),
        Prefix.of(HeaderWriter.REPLY_QUEUE_PREFIX, Kind.REPLY),
        Prefix.of("/remote-temp-queue/", Kind.REPLY),
        Prefix.of("/remote-temp-topic/", Kind.REPLY),
    };

    private final Slice text = new Slice();
    private final Slice exchange = new Slice();
    private final Slice name = new Slice();
    private final Slice probe = new Slice();
    private byte[] bytes = {};
    private int position;
    private int end;
    private boolean isList;
    private boolean hasPercent;
    private Kind kind = Kind.QUEUE;

    /** Returns every destination that the header lists. */
    public static List<Parsed> parseAll(String header) {
        List<Parsed> all = new ArrayList<>();
        for (Destination cursor = new Destination().parse(Slice.of(header)); cursor.next(); ) {
            all.add(new Parsed(
                    cursor.kind, cursor.exchange().toString(), cursor.name.toString(), cursor.text.toString()));
        }
        return all;
    }

    /** Decodes a name. With a line end, or bytes that are not UTF-8, it would turn into another, where no message arrives. */
    public static String decode(Slice name) {
        String text = name.toString();
        if (!name.contentEquals(text)) {
            throw new StompException("the destination '" + text + "' is not valid UTF-8");
        }
        if (text.indexOf('\n') >= 0 || text.indexOf('\r') >= 0) {
            throw new StompException("the destination '" + text + "' holds a line end");
        }
        return text;
    }

    /** Starts on a header's value, which stepping may overwrite. */
    public Destination parse(Slice header) {
        bytes = Slices.array(header);
        position = Slices.offset(header);
        end = position + header.length();
        int commas = 0;
        boolean percent = false;
        for (int at = position; at < end; at++) {
            if (bytes[at] <= ',') {
                commas += bytes[at] == ',' ? 1 : 0;
                percent |= bytes[at] == '%';
            } else if (bytes[at] == '?' && (holds(CONSUMER_OPTION, at, end) || holds(PRODUCER_OPTION, at, end))) {
                throw new StompException(
                        "the destination '" + header + "' has options, which this server takes only as headers");
            }
        }
        hasPercent = percent;
        isList = commas > 0 && everyPartHasPrefix();
        if (isList && commas >= MAX_LIST) {
            throw new StompException("a list of destinations is over the limit of " + MAX_LIST);
        }
        return this;
    }

    /** Moves to the next destination, or returns false. */
    public boolean next() {
        if (position > end) {
            return false;
        }
        int start = isList ? spacesEnd(position) : position;
        int stop = isList ? indexOf(',', start, end) : end;
        position = stop + 1;
        text.wrap(bytes, start, stop - start);
        Prefix prefix = prefixAt(start, stop);
        if (prefix == null && start < stop && bytes[start] == '/') {
            throw refusal("starts with none of /queue/, /topic/, /exchange/, /amq/queue/ and /temp-queue/");
        }
        kind = prefix == null ? Kind.QUEUE : prefix.kind();
        int from = prefix == null ? start : start + prefix.text().length();
        if (from == stop || (kind == Kind.EXCHANGE && bytes[from] == '/')) {
            throw refusal("has no name");
        }
        if (kind == Kind.EXCHANGE) {
            int slash = indexOf('/', from, stop);
            cut(exchange, from, slash);
            from = Math.min(slash + 1, stop);
        }
        cut(name, from, stop);
        return true;
    }

    /** Tells whether a header starts with the prefix of some kind of queue. */
    public boolean hasQueuePrefix(Slice header) {
        bytes = Slices.array(header);
        Prefix prefix = prefixAt(Slices.offset(header), Slices.offset(header) + header.length());
        return prefix != null && prefix.kind() != Kind.TOPIC && prefix.kind() != Kind.EXCHANGE;
    }

    public Kind kind() {
        return kind;
    }

    /** Returns the destination as written. */
    public Slice text() {
        return text;
    }

    public Slice exchange() {
        return kind == Kind.TOPIC ? TOPIC_EXCHANGE : kind == Kind.EXCHANGE ? exchange : NAMELESS_EXCHANGE;
    }

    /** Returns the key, or the queue's name. */
    public Slice name() {
        return name;
    }

    /** RabbitMQ's clients write a slash in a name as {@code %2F}. */
    private void cut(Slice into, int from, int to) {
        int length = to - from;
        if (hasPercent && kind != Kind.TEMPORARY) {
            length = 0;
            for (int at = from; at < to; at++) {
                boolean slash = at + 2 < to && bytes[at] == '%' && bytes[at + 1] == '2' && bytes[at + 2] == 'F';
                bytes[from + length++] = slash ? (byte) '/' : bytes[at];
                at += slash ? 2 : 0;
            }
        }
        if (length > MAX_NAME_BYTES) {
            throw new StompException("a name in the destination is over the limit of " + MAX_NAME_BYTES + " bytes");
        }
        into.wrap(bytes, from, length);
    }

    private boolean everyPartHasPrefix() {
        for (int start = position; start <= end; start = indexOf(',', start, end) + 1) {
            if (prefixAt(spacesEnd(start), end) == null) {
                return false;
            }
        }
        return true;
    }

    private int spacesEnd(int from) {
        int at = from;
        while (at < end && bytes[at] == ' ') {
            at++;
        }
        return at;
    }

    private @Nullable Prefix prefixAt(int start, int stop) {
        for (Prefix prefix : PREFIXES) {
            if (holds(prefix.text(), start, stop)) {
                return prefix;
            }
        }
        return null;
    }

    private boolean holds(Slice part, int start, int stop) {
        return part.length() <= stop - start
                && probe.wrap(bytes, start, part.length()).contentEquals(part);
    }

    private int indexOf(char wanted, int from, int to) {
        int at = from;
        while (at < to && bytes[at] != wanted) {
            at++;
        }
        return at;
    }

    private StompException refusal(String fault) {
        return new StompException("the destination '" + text + "' " + fault);
    }
}
