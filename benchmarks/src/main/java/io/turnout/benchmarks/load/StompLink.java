package io.turnout.benchmarks.load;

import io.turnout.benchmarks.load.Load.Mode;
import java.io.IOException;
import java.nio.ByteBuffer;

/** A connection that speaks STOMP 1.2, which leaves durability and prefetch to each broker: all the usual spellings are sent. */
class StompLink extends Link {
    private static final long MESSAGE = 0x4D455353414745L; // "MESSAGE"
    private static final int ACK_HEADER = 0x61636B3A; // "ack:"
    private static final byte[] ACK_START = Bytes.of("ACK\nid:").toArray();
    private static final byte[] FRAME_END = Bytes.of("\n\n\0").toArray();

    private boolean activeMqClassic;

    StompLink(Pump pump, Load load, Address address) throws IOException {
        super(pump, load, address);
    }

    @Override
    void handshake() throws IOException {
        call(frame(
                "CONNECT",
                "accept-version:1.2",
                "host:/",
                "login:guest",
                "passcode:guest",
                "heart-beat:0,0",
                "client-id:" + name));
    }

    @Override
    void subscribe(int number) {
        if (number > 0) {
            throw new IllegalArgumentException("over STOMP, each subscriber needs a connection of its own");
        }
        subscription = load.mode();
        subscribe(PATTERN, number);
    }

    @Override
    void bindIdle(int number) {
        subscribe(idlePattern(number), number);
    }

    private void subscribe(String pattern, int number) {
        String headers = "id:" + name + "-" + number + "\ndestination:/topic/"
                + (activeMqClassic ? pattern.replace('#', '>') : pattern);
        if (subscription == Mode.TRANSIENT) {
            headers += "\nack:auto";
        } else {
            headers += "\nack:client-individual\nprefetch-count:" + load.prefetch()
                    + "\nactivemq.prefetchSize:" + load.prefetch()
                    + "\nconsumer-window-size:" + load.prefetch() * (load.size() + 512L);
        }
        if (subscription == Mode.DURABLE) {
            headers += "\n" + durableHeaders();
        }
        if (load.feature() == Feature.SELECTOR) {
            headers += "\nselector:site = 'north' AND kind IN ('door', 'camera')";
        }
        request(frame("SUBSCRIBE", headers, "receipt:r"));
    }

    private String durableHeaders() {
        return "durable:true\nauto-delete:false\ndurable-subscription-name:" + name + "\nactivemq.subscriptionName:"
                + name;
    }

    @Override
    Template template(String routingKey, int priority, Bytes body) {
        String head = "SEND\ndestination:/topic/" + routingKey + "\ncontent-length:" + body.size() + "\n";
        if (load.feature() == Feature.SELECTOR) {
            head += "site:north\nkind:camera\n";
        }
        if (load.mode() == Mode.DURABLE) {
            head += "persistent:true\nreceipt:" + Stamp.PLACE + "\n";
        }
        return new Template(Bytes.of(head + "\n").raw(body).u8(0));
    }

    @Override
    int parse(int start, int limit) throws IOException {
        if (in.get(start) == '\n' || in.get(start) == '\r') {
            return start + 1;
        }
        int ackFrom = -1;
        int ackTo = -1;
        int at = start;
        for (boolean blank = false; !blank; ) {
            int lineFeed = lineEnd(at, limit);
            if (lineFeed < 0) {
                return INCOMPLETE;
            }
            int end = in.get(lineFeed - 1) == '\r' ? lineFeed - 1 : lineFeed;
            if (ackFrom < 0 && end - at > 4 && in.getInt(at) == ACK_HEADER) {
                ackFrom = at + 4;
                ackTo = end;
            }
            blank = end == at;
            at = lineFeed + 1;
        }
        if (at - start < 8 || in.getLong(start) >>> 8 != MESSAGE) {
            return onOtherFrame(start, at, limit);
        }
        int end = at + load.size();
        if (end >= limit) {
            return INCOMPLETE;
        }
        if (in.get(end) != 0) {
            throw new IOException("MESSAGE body has the wrong length");
        }
        inbox.deliver(0, stampAt(at), load.size());
        if (subscription != Mode.TRANSIENT) {
            acknowledge(ackFrom, ackTo);
        }
        return end + 1;
    }

    private void acknowledge(int from, int to) throws IOException {
        if (from < 0) {
            throw new IOException("MESSAGE has no ack header");
        }
        int length = to - from;
        int bytes = ACK_START.length + length + FRAME_END.length;
        ByteBuffer out = beginFrame(bytes).put(ACK_START);
        out.put(out.position(), in, from, length)
                .position(out.position() + length)
                .put(FRAME_END);
        endFrame(bytes);
    }

    private int onOtherFrame(int start, int body, int limit) throws IOException {
        int end = body;
        while (end < limit && in.get(end) != 0) {
            end++;
        }
        if (end == limit) {
            return INCOMPLETE;
        }
        switch (in.get(start)) {
            case 'C' -> activeMqClassic = text(start, body).contains("server:ActiveMQ/"); // CONNECTED
            case 'R' -> confirmed++; // RECEIPT; a publisher asks for none but its messages'
            default -> throw new IOException(text(start, Math.min(end, start + 400)));
        }
        replies++;
        return end + 1;
    }

    @Override
    void leave() throws IOException {
        if (subscription == Mode.DURABLE) {
            String id = "id:" + name + "-0";
            if (activeMqClassic) { // it removes a durable subscription only once that is inactive
                call(frame("UNSUBSCRIBE", id, "receipt:r"));
            }
            call(frame("UNSUBSCRIBE", id, durableHeaders(), "receipt:r"));
        }
        requests = replies; // a publisher's receipts answered no request
        sayGoodbye(frame("DISCONNECT", "receipt:r"));
    }

    private static Bytes frame(String... lines) {
        return Bytes.of(String.join("\n", lines) + "\n\n\0");
    }
}
