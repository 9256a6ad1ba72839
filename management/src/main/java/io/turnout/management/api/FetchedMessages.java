package io.turnout.management.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.turnout.broker.spi.Delivery;
import io.turnout.broker.spi.Fetched;
import io.turnout.broker.spi.Receiver;
import io.turnout.broker.spi.Session;
import io.turnout.engine.Slice;
import io.turnout.engine.spi.bytes.Slices;
import io.turnout.management.http.Request;
import io.turnout.management.json.Document;
import io.turnout.management.json.LongText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The messages of one HTTP get. They are copied on the event loop, and turned into JSON on a worker. */
final class FetchedMessages implements Receiver {
    private static final long MOST_BYTES = 16 << 20;
    private static final int PER_ITEM_BYTES = 800;

    /** A multiple of 3, so that base 64 pads only the last piece. */
    private static final int PIECE_BYTES = 3 * 4096;

    @SuppressWarnings("ArrayRecordComponent") // never compared
    private record Item(
            String exchange,
            String key,
            boolean redelivered,
            int remaining,
            byte[] properties,
            int length,
            byte[] body) {}

    private final List<Item> items = new ArrayList<>();
    private final Request request;
    private final long count;
    private final long truncateAt;
    private long bytes;

    FetchedMessages(Request request, long count, long truncateAt) {
        this.request = request;
        this.count = count;
        this.truncateAt = truncateAt;
    }

    /** Takes messages, unsettled. Returns false if it must be called again, once the journal has caught up. */
    boolean fill(Session session, String queue) {
        Fetched last = Fetched.DELIVERED;
        while (last == Fetched.DELIVERED && items.size() < count && bytes < MOST_BYTES) {
            if (!request.hasRoom()) {
                if (items.isEmpty()) {
                    throw request.lackOfRoom();
                }
                break;
            }
            last = session.get(queue, false, this);
        }
        return last != Fetched.NOT_YET;
    }

    boolean isEmpty() {
        return items.isEmpty();
    }

    Stream<Document> describe(boolean alwaysBase64) {
        return items.stream().map(item -> describe(item, alwaysBase64));
    }

    @Override
    public void onDelivery(Delivery delivery) {
        Slice body = delivery.body();
        int kept = (int) Math.min(body.length(), truncateAt);
        bytes += body.length() + delivery.properties().length();
        request.hold((long) PER_ITEM_BYTES + kept + delivery.properties().length());
        items.add(new Item(
                delivery.exchange().toString(),
                delivery.key().toString(),
                delivery.redelivered(),
                delivery.remaining(),
                delivery.properties().toArray(),
                body.length(),
                Arrays.copyOfRange(Slices.array(body), Slices.offset(body), Slices.offset(body) + kept)));
    }

    @Override
    public void onCancelled() {
        // A get is over when its call returns.
    }

    private static Document describe(Item item, boolean alwaysBase64) {
        boolean isText = !alwaysBase64 && ByteBufUtil.isText(Unpooled.wrappedBuffer(item.body()), UTF_8);
        return Document.of("payload_bytes", item.length())
                .with("redelivered", item.redelivered())
                .with("exchange", item.exchange())
                .with("routing_key", item.key())
                .with("message_count", item.remaining())
                .with("properties", MessageProperties.decode(Slice.of(item.properties())))
                .with("payload", inPieces(item.body(), isText))
                .with("payload_encoding", isText ? "string" : "base64");
    }

    /** As one string, a body would take up to six times its size, and that several times over. */
    private static LongText inPieces(byte[] body, boolean isText) {
        return new LongText(IntStream.iterate(0, at -> at < body.length, at -> at + PIECE_BYTES)
                .mapToObj(at -> isText
                        ? text(body, at)
                        : Base64.getEncoder()
                                .encodeToString(Arrays.copyOfRange(body, at, Math.min(body.length, at + PIECE_BYTES))))
                .iterator());
    }

    private static String text(byte[] body, int at) {
        int from = nextCharacter(body, at);
        return new String(body, from, nextCharacter(body, at + PIECE_BYTES) - from, UTF_8);
    }

    private static int nextCharacter(byte[] utf8, int from) {
        int at = Math.min(from, utf8.length);
        while (at < utf8.length && (utf8[at] & 0xC0) == 0x80) {
            at++;
        }
        return at;
    }
}
