package io.turnout.management.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.turnout.broker.spi.Delivery;
import io.turnout.broker.spi.Fetched;
import io.turnout.broker.spi.Receiver;
import io.turnout.broker.spi.Session;
import io.turnout.engine.Slice;
import io.turnout.engine.spi.bytes.Slices;
import io.turnout.management.json.Document;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;

/** The messages of one HTTP get. They are copied on the event loop, and turned into JSON on a worker. */
final class FetchedMessages implements Receiver {
    private static final long MOST_BYTES = 16 << 20;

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
    private final long count;
    private final long truncateAt;
    private long bytes;

    FetchedMessages(long count, long truncateAt) {
        this.count = count;
        this.truncateAt = truncateAt;
    }

    /** Takes messages, unsettled. Returns false if it must be called again, once the journal has caught up. */
    boolean fill(Session session, String queue) {
        Fetched last = Fetched.DELIVERED;
        while (last == Fetched.DELIVERED && items.size() < count && bytes < MOST_BYTES) {
            last = session.get(queue, false, this);
        }
        return last != Fetched.NOT_YET;
    }

    List<Document> describe(boolean alwaysBase64) {
        return items.stream().map(item -> describe(item, alwaysBase64)).toList();
    }

    @Override
    public void onDelivery(Delivery delivery) {
        Slice body = delivery.body();
        int kept = (int) Math.min(body.length(), truncateAt);
        bytes += body.length() + delivery.properties().length();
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
        String text = new String(item.body(), UTF_8);
        boolean isText = !alwaysBase64 && Arrays.equals(text.getBytes(UTF_8), item.body());
        return Document.of("payload_bytes", item.length())
                .with("redelivered", item.redelivered())
                .with("exchange", item.exchange())
                .with("routing_key", item.key())
                .with("message_count", item.remaining())
                .with("properties", MessageProperties.decode(Slice.of(item.properties())))
                .with("payload", isText ? text : Base64.getEncoder().encodeToString(item.body()))
                .with("payload_encoding", isText ? "string" : "base64");
    }
}
